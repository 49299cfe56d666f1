"""`scrapy crawl`, with the exit code of `indexwhen run`."""

import argparse

from scrapy.commands import crawl


class Command(crawl.Command):
    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        codes = [1] if args == ["site"] else [0]  # Unless the spider lives to report another.
        opts.spargs["_report_exit_code"] = codes.append
        super().run(args, opts)
        self.exitcode = self.exitcode or codes[-1]
