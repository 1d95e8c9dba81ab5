"""Jobs and tasks for the tests. Other processes import them by name."""

import os
import time
from pathlib import Path

from sensift.errors import InputError
from sensift.jobs.runner import register_job


def compute_square(number, delay=0):
    time.sleep(delay)
    if number < 0:
        raise InputError("no negative numbers")
    return number * number, os.getpid()


def announce_and_sleep(path):
    Path(path).write_text(str(os.getpid()))
    time.sleep(60)


@register_job
def add_numbers(store, arguments, progress):
    progress("Adding", 0.5)
    return {"sum": compute_square(arguments["a"])[0] + arguments["b"]}


@register_job
def wait_for_file(store, arguments, progress):
    while not Path(arguments["path"]).exists():
        progress("Waiting for the file", 0.25)
        time.sleep(0.02)
    return "found"


@register_job
def echo_arguments(store, arguments, progress):
    return arguments
