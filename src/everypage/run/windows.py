"""Windows has no process groups to kill; a job object does that work."""

import ctypes
import struct
import sys

EXTENDED_LIMITS, KILL_ON_CLOSE = 9, 0x2000
LIMITS_BYTES = 144 if struct.calcsize("P") == 8 else 112  # JOBOBJECT_EXTENDED_LIMIT_INFORMATION
FLAGS_OFFSET = 16


def end_children_with_us() -> None:
    """Put this process in a job whose only handle it holds, so that its end ends them all."""
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = kernel.GetCurrentProcess.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        limits = ctypes.create_string_buffer(LIMITS_BYTES)
        struct.pack_into("I", limits, FLAGS_OFFSET, KILL_ON_CLOSE)
        kernel.SetInformationJobObject(job, EXTENDED_LIMITS, limits, LIMITS_BYTES)
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(kernel.GetCurrentProcess()))
