//! The built program, used as people use it. One module for each topic.

mod browser;
mod class;
mod kit;
