//! One file per format, each from the results alone to a writer.
