"""A real Postgres server for the tests, from the programs installed on this machine."""

import os
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg


def find_postgres_bin_directory():
    debian_paths = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian_paths[-1] if debian_paths else shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


def find_free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class PostgresServer:
    def __init__(self, bin_directory):
        self.bin_directory = bin_directory
        self.port = find_free_port()
        self.database_numbers = count()
        self.directory = Path(tempfile.mkdtemp(prefix="sensift-postgres-"))
        # Postgres refuses to run as root.
        self.user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.directory, self.user)
        self.run_program(
            "initdb", "--username=sensift", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"
        )
        self.start()

    def run_program(self, program, *arguments):
        command = [self.bin_directory / program, "-D", self.directory / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.directory, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-p {self.port} -h 127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self.run_program("pg_ctl", "start", "--wait", "--log", self.directory / "log", "-o", options)

    def stop(self):
        self.run_program("pg_ctl", "stop", "--wait", "--mode=fast")

    def create_database(self):
        server_url = f"postgresql://sensift@127.0.0.1:{self.port}"
        name = f"test{next(self.database_numbers)}"
        with psycopg.connect(f"{server_url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server_url}/{name}"

    def close(self):
        self.stop()
        shutil.rmtree(self.directory)
