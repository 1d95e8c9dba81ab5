"""A real `sensift serve` on loopback, with a corpus and a team of editors."""

import os
import re
import sys
from contextlib import suppress
from itertools import count
from secrets import token_hex
from unittest.mock import patch

import httpx
import psutil

from sensift.accounts.credentials import create_api_token
from sensift.accounts.users import add_user
from sensift.importing.imports import import_corpus
from sensift.importing.jobs import import_files, make_import_job_key
from sensift.jobs.runner import start_job
from sensift.review.entry import open_entries
from sensift.store.corpora import open_corpus
from sensift.store.database import open_store
from sensift.words.analysis import analyse_word

from .polling import has_exited, wait_until

HEADWORDS = ("payer", "faire", "dire", "pouvoir", "jour", "temps")


class ServerProcess:
    def __init__(self, log, *arguments, **settings):
        self.log = log
        self.arguments = arguments
        self.settings = settings

    def start(self, ready=r"Sensift is at (\S+)/"):
        with self.log.open("w") as log:
            command = [sys.executable, "-m", "sensift", *self.arguments]
            self.process = psutil.Popen(command, env=os.environ | self.settings, stderr=log, stdout=log)
        wait_until(lambda: re.search(ready, self.read_log()) or self.process.poll() is not None, 600)
        assert self.process.poll() is None, self.read_log()
        self.base_url = re.search(ready, self.read_log())[1]
        return self

    def read_log(self):
        return self.log.read_text(errors="replace")

    def kill(self):
        """Kill the server and its job processes, without letting them clean up."""
        with suppress(psutil.NoSuchProcess):
            processes = [self.process, *self.process.children(recursive=True)]
            for process in processes:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            wait_until(lambda: all(has_exited(process.pid) for process in processes))
        self.process.wait()

    __enter__ = start

    def __exit__(self, *error):
        self.kill()


class TeamServer(ServerProcess):
    """A server that records each acknowledged note, so that `find_lost_notes` can check it."""

    def __init__(self, url, files, directory, editors=4):
        super().__init__(directory / "server.log", "serve", "--port=0", SENSIFT_DATABASE_URL=url)
        self.store = open_store(url)
        self.acknowledged = set()
        self.note_counter = count()
        self.uses = {}
        import_corpus(self.store, "work", files, "fr")
        names = [add_user(self.store, f"editor {number}", token_hex()).name for number in range(editors)]
        self.tokens = [create_api_token(self.store, name, "trial") for name in names]

    def __enter__(self):
        corpus = open_corpus(self.store, "work")
        for word in HEADWORDS:
            matches = analyse_word(corpus, word).matches
            self.uses[word] = [
                f"{row + 1}.{token + 1}"
                for row, token in zip(matches.rows, matches.first_tokens, strict=True)
            ]
        return self.start()

    def __exit__(self, *error):
        self.kill()
        self.store.close()

    def make_client(self, editor=0):
        headers = {"Authorization": f"Bearer {self.tokens[editor]}"}
        return httpx.Client(
            base_url=self.base_url, headers=headers, timeout=120, verify=False, trust_env=False
        )

    def flag_next_use(self, client, padding=""):
        """Flag a use with a note that no other verdict has."""
        number = next(self.note_counter)
        uses = self.uses[word := HEADWORDS[number % len(HEADWORDS)]]
        note = f"note {number}{padding}"
        use = uses[number // len(HEADWORDS) % len(uses)]
        path = f"/api/corpora/work/words/{word}/flags?use={use}"
        response = client.post(path, json={"flag": "novel", "note": note})
        if response.is_success:
            self.acknowledged.add(note)
        return response

    def find_lost_notes(self):
        entries = open_entries(open_corpus(self.store, "work"))
        notes = [note for entry in entries for note in entry.get_field_values("note").values()]
        return self.acknowledged - {line for note in notes for line in note.split("\n")}

    def queue_import(self, name, files):
        """Queue an import job for the server to run."""
        arguments = {"name": name, "paths": list(map(str, files)), "source": "fr", "replace": True}
        with patch.dict(os.environ, SENSIFT_JOBS="worker"):
            return start_job(
                self.store, import_files, arguments, f"Importing {name}", key=make_import_job_key(name)
            )
