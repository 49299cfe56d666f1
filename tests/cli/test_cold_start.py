"""Other tests fork a process that has its imports behind it. Here the installed command starts from nothing."""

from indexwhen.cli.main import indexwhen


def cold(rig, *arguments):
    result = rig.finish(rig.start(*arguments))
    assert (result.code, result.err) == (0, ""), result
    return result


def test_the_main_job_and_its_explanations(rig):
    rig.fill(3)
    cold(rig, "run", rig.url, *rig.flags)
    rig.edit("/p1")
    assert cold(rig, "run", rig.url, *rig.flags).sent == ["/p1"]
    assert "/p1" in cold(rig, "why", "/p1", "--state", rig.state).out
    for command in ("status", "log", "report", "answers"):
        assert cold(rig, command, "--state", rig.state).out


def test_every_command_can_be_imported_by_itself(rig):
    names = indexwhen.list_commands(None)
    started = [rig.start(name, "--help") for name in names]
    assert [rig.finish(each).code for each in started] == [0] * len(names)
