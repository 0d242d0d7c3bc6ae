//! The numbers that choose facts about files, streams, times and the machine.

super::constants! {
    /// What `stat` is asked for.
    Stat in "stat.pasm" {
        Exists = STAT_EXISTS 0,
        Size = STAT_FILESIZE 1,
        IsDirectory = STAT_ISDIR 2,
        IsFile = STAT_ISREG 3,
        IsDevice = STAT_ISDEV 4,
        CreateTime = STAT_CREATETIME 5,
        AccessTime = STAT_ACCESSTIME 6,
        ModifyTime = STAT_MODIFYTIME 7,
        ChangeTime = STAT_CHANGETIME 8,
        BackupTime = STAT_BACKUPTIME 9,
        User = STAT_UID 10,
        Group = STAT_GID 11,
        IsLink = STAT_ISLNK 12,
        Device = STAT_PLATFORM_DEV -1,
        Inode = STAT_PLATFORM_INODE -2,
        Mode = STAT_PLATFORM_MODE -3,
        Links = STAT_PLATFORM_NLINKS -4,
        DeviceType = STAT_PLATFORM_DEVTYPE -5,
        BlockSize = STAT_PLATFORM_BLOCKSIZE -6,
        Blocks = STAT_PLATFORM_BLOCKS -7,
    }
    /// The kinds of file.
    FileType in "stat.pasm" {
        Unknown = STAT_TYPE_UNKNOWN 0,
        File = STAT_TYPE_FILE 1,
        Directory = STAT_TYPE_DIRECTORY 2,
        Pipe = STAT_TYPE_PIPE 3,
        Link = STAT_TYPE_LINK 4,
        Device = STAT_TYPE_DEVICE 5,
    }
    /// A standard stream, as its descriptor.
    Standard in "stdio.pasm" {
        Input = PIO_STDIN_FILENO 0,
        Output = PIO_STDOUT_FILENO 1,
        Error = PIO_STDERR_FILENO 2,
    }
    /// What `sysinfo` is asked for.
    SystemFact in "sysinfo.pasm" {
        IntSize = SYSINFO_PARROT_INTSIZE 16,
        FloatSize = SYSINFO_PARROT_FLOATSIZE 17,
        PointerSize = SYSINFO_PARROT_POINTERSIZE 18,
        Os = SYSINFO_PARROT_OS 30,
        OsVersion = SYSINFO_PARROT_OS_VERSION 31,
        OsRelease = SYSINFO_PARROT_OS_VERSION_NUMBER 32,
        CpuArchitecture = SYSINFO_CPU_ARCH 33,
        CpuModel = SYSINFO_CPU_TYPE 34,
        IntMax = SYSINFO_PARROT_INTMAX 19,
        IntMin = SYSINFO_PARROT_INTMIN 20,
    }
    /// An index into what `decodetime` gives.
    TimeField in "tm.pasm" {
        Second = TM_SEC 0,
        Minute = TM_MIN 1,
        Hour = TM_HOUR 2,
        Day = TM_MDAY 3,
        Month = TM_MON 4,
        Year = TM_YEAR 5,
        Weekday = TM_WDAY 6,
        DayOfYear = TM_YDAY 7,
        IsSummer = TM_ISDST 8,
    }
}
