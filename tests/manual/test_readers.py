"""The readers' examples."""

import httpx

from tests.manual.examples import example


def test_the_site_the_downloaded_week_and_the_export_agree_on_its_hash(served):
    digest = example("readers.md", "sha256sum").run(served.folder, GV_URL=served.url).split()[0]
    assert digest in httpx.get(f"{served.url}/api/v1/weeks", trust_env=False).text
    assert digest in example("readers.md", "gv verify").run(served.folder)
