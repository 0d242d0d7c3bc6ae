//! The `system` family of ops.

use crate::constants::{SystemFact, TimeField};
use crate::load::{cpu_architecture, os_name};
use crate::outside::{Contact, Grant, reason};
use crate::prelude::*;
use std::io;
use std::mem::MaybeUninit;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::time::{Duration, SystemTime};

/// The wait status of a program that could not be started.
const NOT_STARTED: i64 = 255 << 8;

pub(crate) fn spawnw(vm: &mut Vm, command: Value) -> Result<i64> {
    let mut command = match command {
        Value::Pmc(words) => command_of_words(vm, words)?,
        line => line.to_str(vm).and_then(|line| vm.shell_command(line))?,
    };
    Ok(match command.status() {
        Ok(status) => status.into_raw().into(),
        Err(error) => {
            vm.record_failure(&error);
            NOT_STARTED
        }
    })
}

fn command_of_words(vm: &mut Vm, array: Pmc) -> Result<Command> {
    let words = (0..vm.elements(array)?)
        .map(|index| {
            vm.get_keyed(array, index.into(), Type::Str)?
                .to_str(vm)
                .and_then(|text| vm.os_string(text))
        })
        .collect::<Result<Vec<_>>>()?;
    let Some((program, arguments)) = words.split_first() else {
        raise!(vm, ErrorKind::Nospawn, "Empty argument array for spawnw");
    };
    let mut command = vm.command(program)?;
    command.args(arguments);
    Ok(command)
}

pub(crate) fn err_code(vm: &mut Vm) -> i64 {
    let contact = vm.state::<Contact>();
    vm[contact].last_error.into()
}

pub(crate) fn err_message(vm: &mut Vm) -> Str {
    let code = err_code(vm);
    err_message_of(vm, code)
}

pub(crate) fn err_message_of(vm: &mut Vm, code: i64) -> Str {
    vm.str(&reason(&io::Error::from_raw_os_error(code.try_into().unwrap_or(i32::MAX))))
}

fn since_1970() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

pub(crate) fn time_int(_: &mut Vm) -> i64 {
    since_1970().as_secs() as i64
}

pub(crate) fn time_num(_: &mut Vm) -> f64 {
    since_1970().as_secs_f64()
}

pub(crate) fn sleep(vm: &mut Vm, seconds: Value) -> Result<()> {
    let seconds = seconds.to_num(vm)?;
    if seconds < 0.0 {
        raise!(vm, ErrorKind::NegSleep, "Cannot go back in time");
    }
    let Ok(duration) = Duration::try_from_secs_f64(seconds) else {
        raise!(vm, ErrorKind::InvalidOperation, "Cannot sleep for {seconds} seconds");
    };
    vm.flush_all()?;
    vm.sleep(duration)
}

type Zone = unsafe extern "C" fn(*const libc::time_t, *mut libc::tm) -> *mut libc::tm;

/// The fields of a time, indexed by `TimeField`. Months count from 1, and years are whole.
fn time_fields(vm: &mut Vm, time: i64, zone: Zone) -> Result<[i64; 9]> {
    let mut fields = MaybeUninit::uninit();
    // SAFETY: both zones are re-entrant, and return null or their second argument, filled in.
    let Some(tm) = (unsafe { zone(&time, fields.as_mut_ptr()).as_ref() }) else {
        raise!(vm, ErrorKind::OutOfBounds, "the time {time} is out of range");
    };
    let libc::tm { tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, .. } = *tm;
    let mut fields =
        [tm_sec, tm_min, tm_hour, tm_mday, tm_mon, tm_year, tm.tm_wday, tm.tm_yday, tm.tm_isdst]
            .map(i64::from);
    fields[TimeField::Month as usize] += 1;
    fields[TimeField::Year as usize] += 1900;
    Ok(fields)
}

/// In the form of C's `asctime`.
fn time_text(vm: &mut Vm, time: i64, zone: Zone) -> Result<Str> {
    let [second, minute, hour, day, month, year, weekday, ..] = time_fields(vm, time, zone)?;
    let weekday = &"SunMonTueWedThuFriSat"[weekday as usize * 3..][..3];
    let month = &"JanFebMarAprMayJunJulAugSepOctNovDec"[(month as usize - 1) * 3..][..3];
    Ok(vm.str(&format!("{weekday} {month} {day:2} {hour:02}:{minute:02}:{second:02} {year}\n")))
}

fn time_array(vm: &mut Vm, time: i64, zone: Zone) -> Result<Pmc> {
    let fields = time_fields(vm, time, zone)?;
    Array::from_slice(vm, Kind::FixedIntegerArray, &fields)
}

pub(crate) fn gmtime(vm: &mut Vm, time: i64) -> Result<Str> {
    time_text(vm, time, libc::gmtime_r)
}

pub(crate) fn localtime(vm: &mut Vm, time: i64) -> Result<Str> {
    time_text(vm, time, libc::localtime_r)
}

pub(crate) fn decodetime(vm: &mut Vm, time: i64) -> Result<Pmc> {
    time_array(vm, time, libc::gmtime_r)
}

pub(crate) fn decodelocaltime(vm: &mut Vm, time: i64) -> Result<Pmc> {
    time_array(vm, time, libc::localtime_r)
}

/// A fact that is unknown, or of the other type, is -1 or empty.
pub(crate) fn sysinfo(vm: &mut Vm, what: i64, want: Type) -> Result<Value> {
    let what = SystemFact::from_int(what);
    if want != Type::Str {
        return Ok(Value::Int(match what {
            Some(SystemFact::IntSize) => size_of::<i64>() as i64,
            Some(SystemFact::FloatSize) => size_of::<f64>() as i64,
            Some(SystemFact::PointerSize) => size_of::<usize>() as i64,
            Some(SystemFact::IntMax) => i64::MAX,
            Some(SystemFact::IntMin) => i64::MIN,
            _ => -1,
        }));
    }
    let text = match what {
        Some(SystemFact::Os) => os_name().into(),
        Some(SystemFact::CpuArchitecture) => cpu_architecture().into(),
        Some(fact @ (SystemFact::OsVersion | SystemFact::OsRelease)) => {
            vm.require(Grant::Environment)?;
            let names = rustix::system::uname();
            let name =
                if fact == SystemFact::OsVersion { names.version() } else { names.release() };
            name.to_string_lossy().into_owned()
        }
        Some(SystemFact::CpuModel) => {
            vm.require(Grant::Environment)?;
            cpu_model().unwrap_or_default()
        }
        _ => String::new(),
    };
    Ok(vm.str(&text).into())
}

fn cpu_model() -> Option<String> {
    let listing = std::fs::read_to_string("/proc/cpuinfo").ok()?;
    let (_, model) =
        listing.lines().find(|line| line.starts_with("model name"))?.split_once(':')?;
    Some(model.trim().into())
}
