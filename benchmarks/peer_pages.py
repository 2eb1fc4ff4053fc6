"""How fast profiles, the directory, groups and comparisons answer on the ACL abstracts."""

import argparse
import os
import tempfile

from kpsite.boot import open_database


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, help="import only so many (default: all)")
    parser.add_argument("--home", help="keep the site here, and use it again on the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(KPSITE_HOME=args.home or home, KPSITE_ENCODER="off")
        os.environ.pop("DATABASE_URL", None)
        open_database()
        from benchmarks.peer_pages_site import acl_collection, report

        report(acl_collection(args.papers))


if __name__ == "__main__":
    main()
