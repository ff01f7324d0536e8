from faultcast.bot.workspace.opening import Source, open_workspace


def test_a_past_commit_gets_todays_tracker_and_encoder_but_not_its_fixes_or_scope(repo):
    first = repo.commit("Start", {"A.java": "class A {}\n"})
    settings = (
        f"encoder: folder\nfixes: ['{first}']\nexclude: [A.java]\n"
        "tracker:\n  github:\n    labels: [defect]\n"
    )
    repo.commit("Set up", {".github/faultcast.yml": settings})
    with open_workspace(Source(repo.path, first)) as opened:
        assert opened.settings.tracker.github.labels == ("defect",)
        assert opened.settings.encoder == "folder"
        assert (opened.settings.fixes, opened.settings.exclude) == ((), ())
