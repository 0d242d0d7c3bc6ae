//! OS: the file system's calls.

use super::file_fact;
use crate::constants::Stat;
use crate::outside::Grant;
use crate::prelude::*;
use rustix::fs::{Access, Dir, Mode, OFlags};
use std::ffi::OsStr;
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;

pub(crate) struct Os;

impl PmcType for Os {
    fn methods(&self) -> &'static [Method] {
        methods![
            cwd,
            chdir,
            chroot,
            mkdir,
            readdir,
            rm,
            rmdir,
            unlink,
            rename,
            link,
            symlink,
            readlink,
            stat,
            lstat,
            chmod,
            umask,
            exists,
            can_read,
            can_write,
            can_execute,
            get_user_id,
        ]
    }
}

fn permissions(bits: i64) -> Mode {
    Mode::from_bits_truncate(bits as rustix::fs::RawMode)
}

fn cwd(vm: &mut Vm, _: Pmc) -> Result<Str> {
    vm.require(Grant::Files)?;
    let path = vm.check_call("getcwd", &[], std::env::current_dir())?;
    Ok(vm.str_from_os(path))
}

fn chdir(vm: &mut Vm, _: Pmc, path: Str) -> Result<()> {
    vm.on_path("chdir", path, |path| std::env::set_current_dir(path))
}

fn chroot(vm: &mut Vm, _: Pmc, path: Str) -> Result<()> {
    let path = vm.reach_path(path)?;
    vm.check_call("chroot", &[], std::os::unix::fs::chroot(path))
}

fn mkdir(vm: &mut Vm, _: Pmc, path: Str, mode: i64) -> Result<()> {
    vm.on_path("mkdir", path, |path| rustix::fs::mkdir(path, permissions(mode)))
}

/// Every entry, with `.` and `..`, in the system's order.
fn readdir(vm: &mut Vm, _: Pmc, path: Str) -> Result<Pmc> {
    let entries: Vec<_> = vm.on_path("readdir", path, |path| {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        Dir::new(rustix::fs::open(path, flags, Mode::empty())?)?.collect()
    })?;
    let names = entries.iter().map(|entry| OsStr::from_bytes(entry.file_name().to_bytes()));
    let names: Vec<Str> = names.map(|name| vm.str_from_os(name)).collect();
    Array::from_slice(vm, Kind::ResizableStringArray, &names)
}

/// Removes a file, a link or an empty folder.
fn rm(vm: &mut Vm, this: Pmc, path: Str) -> Result<()> {
    let is_folder = vm.on_path("stat", path, |path| fs::symlink_metadata(path))?.is_dir();
    if is_folder { rmdir(vm, this, path) } else { unlink(vm, this, path) }
}

fn rmdir(vm: &mut Vm, _: Pmc, path: Str) -> Result<()> {
    vm.on_path("rmdir", path, |path| fs::remove_dir(path))
}

fn unlink(vm: &mut Vm, _: Pmc, path: Str) -> Result<()> {
    vm.on_path("unlink", path, |path| fs::remove_file(path))
}

pub(super) fn rename(vm: &mut Vm, _: Pmc, from: Str, to: Str) -> Result<()> {
    vm.on_two_paths("rename", [from, to], fs::rename)
}

fn link(vm: &mut Vm, _: Pmc, original: Str, name: Str) -> Result<()> {
    vm.on_two_paths("link", [original, name], fs::hard_link)
}

fn symlink(vm: &mut Vm, _: Pmc, original: Str, name: Str) -> Result<()> {
    vm.on_two_paths("symlink", [original, name], std::os::unix::fs::symlink)
}

fn readlink(vm: &mut Vm, _: Pmc, path: Str) -> Result<Str> {
    let target = vm.on_path("readlink", path, |path| fs::read_link(path))?;
    Ok(vm.str_from_os(target))
}

fn stat(vm: &mut Vm, _: Pmc, path: Str) -> Result<Pmc> {
    let file = vm.on_path("stat", path, |path| fs::metadata(path))?;
    fields_of(vm, &file)
}

fn lstat(vm: &mut Vm, _: Pmc, path: Str) -> Result<Pmc> {
    let file = vm.on_path("stat", path, |path| fs::symlink_metadata(path))?;
    fields_of(vm, &file)
}

/// The thirteen fields of C's `struct stat`.
fn fields_of(vm: &mut Vm, file: &Metadata) -> Result<Pmc> {
    use Stat::*;
    let identity = [Device, Inode, Mode, Links, User, Group, DeviceType];
    let contents = [Size, AccessTime, ModifyTime, ChangeTime, BlockSize, Blocks];
    let facts = identity.into_iter().chain(contents).map(|what| file_fact(file, what));
    let fields = facts.map(|fact| Value::Int(fact).to_pmc(vm)).collect::<Result<Vec<_>>>()?;
    Array::from_slice(vm, Kind::FixedPMCArray, &fields)
}

fn chmod(vm: &mut Vm, _: Pmc, path: Str, mode: i64) -> Result<()> {
    vm.on_path("chmod", path, |path| rustix::fs::chmod(path, permissions(mode)))
}

/// Returns the mask that was in force.
fn umask(vm: &mut Vm, _: Pmc, mask: i64) -> Result<i64> {
    vm.require(Grant::Files)?;
    Ok(rustix::process::umask(permissions(mask)).bits().into())
}

fn allows(vm: &mut Vm, path: Str, access: Access) -> Result<bool> {
    Ok(rustix::fs::access(vm.reach_path(path)?, access).is_ok())
}

pub(super) fn exists(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    allows(vm, path, Access::EXISTS)
}

fn can_read(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    allows(vm, path, Access::READ_OK)
}

fn can_write(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    allows(vm, path, Access::WRITE_OK)
}

fn can_execute(vm: &mut Vm, _: Pmc, path: Str) -> Result<bool> {
    allows(vm, path, Access::EXEC_OK)
}

fn get_user_id(vm: &mut Vm, _: Pmc) -> Result<i64> {
    vm.require(Grant::Environment)?;
    Ok(rustix::process::getuid().as_raw().into())
}
