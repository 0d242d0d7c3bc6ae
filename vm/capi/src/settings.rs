//! What a VM may reach, and where its output goes.

use crate::machine::{Machine, Status, enter};
use crate::misuse;
use crate::pointers::{Text, UserData, required};
use conure::Access;
use std::ffi::c_char;
use std::io::{self, Write};

#[unsafe(no_mangle)]
extern "C" fn conure_set_access(vm: Option<&Machine>, grants: u32) -> Status {
    enter(vm, |vm, _| {
        if grants > 7 {
            return Err(misuse(format_args!("{grants} is not a set of CONURE_ACCESS flags")));
        }
        let mut access = Access::NONE;
        [access.files, access.processes, access.environment] =
            [1, 2, 4].map(|bit| grants & bit != 0);
        vm.set_access(access);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_set_max_depth(vm: Option<&Machine>, max_depth: usize) -> Status {
    enter(vm, |vm, _| {
        vm.set_max_depth(max_depth);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_add_include_path(vm: Option<&Machine>, folder: Text) -> Status {
    enter(vm, |vm, _| vm.add_include_path(folder.path("folder")?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_add_library_path(vm: Option<&Machine>, folder: Text) -> Status {
    enter(vm, |vm, _| vm.add_library_path(folder.path("folder")?))
}

#[unsafe(no_mangle)]
extern "C" fn conure_collect(vm: Option<&Machine>) -> Status {
    enter(vm, |vm, _| {
        vm.collect();
        Ok(())
    })
}

type Writer = extern "C" fn(data: UserData, bytes: *const c_char, length: usize) -> bool;

struct Output(Writer, UserData);

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_taken = (self.0)(self.1, bytes.as_ptr().cast(), bytes.len());
        is_taken.then_some(bytes.len()).ok_or_else(|| io::Error::other("the host refused it"))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[unsafe(no_mangle)]
extern "C" fn conure_redirect_stdout(
    vm: Option<&Machine>,
    writer: Option<Writer>,
    data: UserData,
) -> Status {
    enter(vm, |vm, _| {
        required(writer, "writer").map(|writer| vm.redirect_stdout(Box::new(Output(writer, data))))
    })
}

#[unsafe(no_mangle)]
extern "C" fn conure_redirect_stderr(
    vm: Option<&Machine>,
    writer: Option<Writer>,
    data: UserData,
) -> Status {
    enter(vm, |vm, _| {
        required(writer, "writer").map(|writer| vm.redirect_stderr(Box::new(Output(writer, data))))
    })
}
