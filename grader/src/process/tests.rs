use std::fs;
use std::io::{self, Read, Write};
use std::time::Duration;

use super::cores::Cores;
use super::platform::Stream;
use super::*;
use crate::model::Sandbox;

fn names_in(folder: &std::path::Path) -> Vec<std::ffi::OsString> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect()
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_draft() {
    for durability in [Durability::Disposable, Durability::Ordinary, Durability::Synced] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        let ordinary = fs::File::create(&path).unwrap().metadata().unwrap().permissions();
        write_atomically(&path, durability, |out| out.write_all(b"old")).unwrap();
        let failed = write_atomically(&path, durability, |out| {
            out.write_all(&[0; 1 << 20])?;
            Err(io::ErrorKind::StorageFull.into())
        });
        assert_eq!(failed.unwrap_err().kind(), io::ErrorKind::StorageFull);
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names_in(folder.path()), ["file"]);
        assert_eq!(path.metadata().unwrap().permissions(), ordinary);
    }
}

#[test]
fn a_transcript_keeps_both_ends_however_the_stream_is_cut() {
    let stream: Vec<u8> = (0..200_000_u32).map(|index| (index % 251) as u8).collect();
    for size in [1000, 40_000, stream.len()] {
        let mut transcript = Transcript::default();
        stream.chunks(size).for_each(|chunk| transcript.write_all(chunk).unwrap());
        assert_eq!(transcript.total_bytes, 200_000);
        assert_eq!(transcript.head(), &stream[..32 << 10]);
        assert!(
            stream.ends_with(transcript.tail()) && (32 << 10..=64 << 10).contains(&transcript.tail().len())
        );
    }
}

#[test]
fn a_scratch_folder_is_measured_and_emptied_without_following_links() {
    let (folder, outside) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (folder, outside) = (folder.path(), outside.path());
    assert_eq!(scratch::used(folder), None);
    fs::create_dir(folder.join("a")).unwrap();
    assert_eq!(scratch::used(folder), Some(0));
    fs::write(folder.join("a/file"), [0; 5000]).unwrap();
    fs::write(outside.join("answer"), [0; 9000]).unwrap();
    Os::link(outside, &folder.join("way")).unwrap();
    assert!((5000..6000).contains(&scratch::used(folder).unwrap()));
    fs::create_dir_all(folder.join("d/".repeat(70))).unwrap();
    assert_eq!(scratch::used(folder), Some(u64::MAX));

    scratch::empty(folder).unwrap();
    assert_eq!(scratch::used(folder), None);
    assert_eq!(names_in(outside), ["answer"]);
}

#[test]
fn only_a_regular_file_is_a_result() {
    let folder = tempfile::tempdir().unwrap();
    let [file, link] = ["file", "link"].map(|name| folder.path().join(name));
    fs::write(&file, "7").unwrap();
    Os::link(&file, &link).unwrap();
    assert_eq!(io::read_to_string(open_result(&file).unwrap()).unwrap(), "7");
    assert!(open_result(&link).is_none() && open_result(folder.path()).is_none());
}

#[test]
fn a_sandbox_claims_only_what_its_mechanisms_give() {
    let claims = |confinement: Confinement| {
        let Sandbox { files, network, processes } = confinement.sandbox();
        [files, network, processes]
    };
    let full = Confinement { landlock: 6, seccomp: true, ..Confinement::default() };
    assert_eq!(claims(full), [true; 3]);
    assert_eq!(claims(Confinement { seccomp: false, namespaces: true, ..full }), [false; 3]);
    assert_eq!(claims(Confinement { shows_secrets: true, ..full }), [false, true, true]);
    assert_eq!(claims(Confinement { landlock: 5, ..full }), [true, true, false]);
    assert_eq!(claims(Confinement { landlock: 5, mediator: true, ..full }), [true; 3]);
    assert_eq!(claims(Confinement { landlock: 0, mediator: true, ..full }), [false, true, false]);
    assert_eq!(claims(Confinement { landlock: 0, namespaces: true, ..full }), [false, true, true]);
}

#[test]
fn a_job_gets_a_core_only_when_each_has_one() {
    let share = |job, jobs| Cores(vec![2, 5]).share(job, jobs).map(|cores| cores.0);
    assert_eq!([share(1, 2), share(0, 1), share(1, 3)], [Some(vec![5]), None, None]);
}

#[test]
fn cancelling_stops_a_guarded_reader() {
    let cancel = Cancel::default();
    let mut reader = cancel.guard(io::repeat(1));
    assert_eq!(reader.read(&mut [0; 4]).unwrap(), 4);
    cancel.clone().cancel();
    assert!(reader.read(&mut [0; 4]).is_err());
    assert_eq!(cancel.signal(), Some(Os::INTERRUPT));
}

#[test]
fn readiness_is_told_by_position_and_a_pipe_never_blocks() {
    let ((quiet, _writer), (spoken, mut writer)) = (io::pipe().unwrap(), io::pipe().unwrap());
    writer.write_all(b"x").unwrap();
    let watched = [
        None,
        Some(Stream::Reader(&quiet)),
        Some(Stream::Reader(&spoken)),
        None,
        Some(Stream::Writer(&writer)),
    ];
    assert_eq!(Os::ready(watched, Duration::ZERO).unwrap(), [false, false, true, false, true]);
    Os::never_wait_on(Stream::Reader(&quiet)).unwrap();
    assert_eq!(Os::read_now(&quiet, &mut [0]).unwrap_err().kind(), io::ErrorKind::WouldBlock);
}
