"""The audit log: what a run writes to it, and how it rotates."""

import json
import re

from indexwhen.pipelines.running import audit_log
from indexwhen.pipelines.running.audit_log import AuditLog
from indexwhen.pipelines.values.outcomes import Event, Outcome
from tests.rig import ROOT


def test_a_run_logs_each_verdict_each_submission_and_a_summary(known):
    known.edit("/p1")
    known.run()
    url = f"{known.url}/p1"
    baseline = {line["url"]: line for line in known.events("verdict") if line["run"] == 1}
    started, verdict, submission, finished = (line for line in known.events() if line["run"] == 2)

    assert (len(baseline), started["event"], finished["event"]) == (5, "run_started", "run_finished")
    assert len({line["site"] for line in known.events()}) == 1
    assert (verdict["url"], verdict["outcome"]) == (url, "changed")
    assert "More." in verdict["reason"]
    assert baseline[url]["new_fingerprint"] == verdict["old_fingerprint"] != verdict["new_fingerprint"]
    assert (submission["urls"], submission["status"], submission["accepted"]) == ([url], 200, True)
    assert (finished["sent"], finished["exit_code"], finished["counts"]["unchanged"]) == (1, 0, 4)

    manual = (ROOT / "docs/log.md").read_text()
    documented = set(re.findall(r"`(\w+)`", manual.partition("| Table |")[2]))
    schema = known.sql("SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c")
    assert documented <= {name for pair in schema for name in pair}
    names = {*Event, *started, *verdict, *submission, *finished}
    assert names - set(re.findall(r"`(\w+)`", manual)) == set()


def test_the_manual_explains_every_outcome():
    assert set(Outcome) <= set(re.findall(r"`(\w+)`", (ROOT / "docs/reliability.md").read_text()))


def test_the_log_rotates_between_runs_and_keeps_five_old_files(tmp_path, monkeypatch):
    monkeypatch.setattr(audit_log, "MAX_BYTES", 100)
    log = AuditLog(tmp_path / "site.jsonl", "site")
    for log.run in range(1, 9):
        log.write(Event.RUN_STARTED)
        log.write_many(Event.VERDICT, [{}] * 5)
    runs = [[json.loads(line)["run"] for line in path.read_text().splitlines()] for path in sorted(tmp_path.iterdir())]
    assert runs == [[run] * 6 for run in (8, 7, 6, 5, 4, 3)]


def test_neither_a_cut_line_nor_a_sites_text_spoils_the_next_line(tmp_path):
    path = tmp_path / "site.jsonl"
    path.write_text('{"event": "verd')
    AuditLog(path, "site", ['pass"wörd']).write(Event.WARNING, message='one\ntwo\u2028\ud800 pass"wörd')
    _, line = path.read_text().splitlines()
    assert json.loads(line)["message"] == "one\ntwo\u2028\ud800 ***"
