import pytest
from server import failure_scenarios
from server.server_process import TeamServer

from sensift.core import resources

SAMPLE = [resources.PACKAGE_DIRECTORY / "sample" / f"sample.{language}" for language in ("fr", "en")]

pytestmark = pytest.mark.usefixtures("fast_password_hashing")


def test_no_verdict_is_lost_to_import_kill_or_database_restart(any_store, request, tmp_path):
    truncated_files = [tmp_path / file.name for file in SAMPLE]
    for file, truncated_file in zip(SAMPLE, truncated_files, strict=True):
        truncated_file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:500]))
    with TeamServer(any_store.url.render_as_string(False), truncated_files, tmp_path, editors=20) as team:
        if not any_store.is_sqlite:
            assert failure_scenarios.run_database_restart_scenario(
                team, request.getfixturevalue("postgres"), times=1
            )
        all_tokens = team.tokens
        team.tokens = all_tokens[:2]
        failure_scenarios.run_kill_scenario(team, [truncated_files, SAMPLE], times=2)
        team.tokens = all_tokens
        assert len(failure_scenarios.run_editing_during_import(team, SAMPLE, mean_delay=1)) >= 60


@pytest.mark.parametrize("database", ["sqlite", "postgres"])
def test_full_disk_gives_clear_error_and_server_recovers(database, request, tmp_path):
    postgres = request.getfixturevalue(database) if database == "postgres" else None
    with failure_scenarios.mount_small_disk() as disk:
        if not disk:
            pytest.skip("mounting a small file system needs root on Linux")
        with (
            failure_scenarios.create_store_on_disk(disk, postgres) as url,
            TeamServer(url, SAMPLE, tmp_path, editors=1) as team,
        ):
            assert failure_scenarios.run_full_disk_scenario(team, disk, SAMPLE).endswith(
                "What was saved before is safe."
            )
