"""Runs a command, and writes what it cost to a file descriptor: `launcher.py FD COMMAND...`.

Linux counts a parent's memory into its child's peak, so the parent has to be as small as this.
"""

import os
import sys
import time

if __name__ == "__main__":
    descriptor, *command = sys.argv[1:]
    os.set_inheritable(int(descriptor), False)
    # Otherwise each run would compile our sources again, though not the installed peers'.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    started = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    seconds = time.perf_counter() - started
    megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    os.write(int(descriptor), f"{usage.ru_utime + usage.ru_stime} {seconds} {megabytes}".encode())
    sys.exit(os.waitstatus_to_exitcode(status))
