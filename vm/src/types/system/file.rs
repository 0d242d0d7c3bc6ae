//! File: questions about files, and copying them.

use super::os::{exists, rename};
use crate::constants::Stat;
use crate::prelude::*;
use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::Path;

pub(crate) struct File;

impl PmcType for File {
    fn methods(&self) -> &'static [Method] {
        methods![exists, is_dir, is_file, is_link, copy, rename]
    }
}

/// What the `stat` op answers; -1 where the system keeps no such fact.
pub(crate) fn file_fact(file: &Metadata, what: Stat) -> i64 {
    let kind = file.file_type();
    match what {
        Stat::Exists => 1,
        Stat::Size => file.size() as i64,
        Stat::IsDirectory => kind.is_dir().into(),
        Stat::IsFile => kind.is_file().into(),
        Stat::IsDevice => (kind.is_char_device() || kind.is_block_device()).into(),
        Stat::IsLink => kind.is_symlink().into(),
        Stat::CreateTime | Stat::BackupTime => -1,
        Stat::AccessTime => file.atime(),
        Stat::ModifyTime => file.mtime(),
        Stat::ChangeTime => file.ctime(),
        Stat::User => file.uid().into(),
        Stat::Group => file.gid().into(),
        Stat::Device => file.dev() as i64,
        Stat::Inode => file.ino() as i64,
        Stat::Mode => file.mode().into(),
        Stat::Links => file.nlink() as i64,
        Stat::DeviceType => file.rdev() as i64,
        Stat::BlockSize => file.blksize() as i64,
        Stat::Blocks => file.blocks() as i64,
    }
}

fn kind_of(vm: &mut Vm, path: Str) -> Result<fs::FileType> {
    Ok(vm.on_path("stat", path, |path| fs::symlink_metadata(path))?.file_type())
}

fn is_dir(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    Ok(kind_of(vm, path)?.is_dir())
}

fn is_file(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    Ok(kind_of(vm, path)?.is_file())
}

fn is_link(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    Ok(kind_of(vm, path)?.is_symlink())
}

fn copy(vm: &mut Vm, _: Pmc, from: Str, to: Str) -> Result<()> {
    vm.on_two_paths("copy", [from, to], |source, target| {
        let identity = |path: &Path| fs::metadata(path).map(|file| (file.dev(), file.ino()));
        // Copying a file onto itself would empty it.
        if identity(&target).ok() == Some(identity(&source)?) {
            return Err(io::Error::other("they are the same file"));
        }
        fs::copy(source, target).map(drop)
    })
}
