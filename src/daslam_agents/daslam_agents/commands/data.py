"""`daslam data fetch`."""

from daslam_agents.data import GITHUB, download, sources_of
from daslam_agents.terminal import progress_bar
from daslam_env.worlds.public import data_folder


def fetch(set_name: str, mirror: str | None = None) -> bool:
    sources, folder = sources_of(set_name), data_folder() / set_name
    names = [name for source in sources for name in source.worlds]
    for source in sources:
        print(source.terms)
    if not folder.is_dir():
        with progress_bar(set_name, len(names)) as show:
            server = (mirror or GITHUB).rstrip("/")
            download(sources, folder, server, lambda name: show(names.index(name) + 1, name))
    print(f"{len(names)} worlds, such as {set_name}/{names[0]}, are in {folder}")
    return True
