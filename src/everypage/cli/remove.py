"""`everypage remove`"""

from argparse import Namespace

from everypage.cli.report import say
from everypage.model.errors import Exit, InputError, UsageError
from everypage.model.wording import printable
from everypage.review.database import Database
from everypage.review.removal import remove
from everypage.review.store import DATABASE, Store, folder_for
from everypage.review.users import user_name


def run(arguments: Namespace) -> Exit:
    folder = folder_for(arguments.store)
    if not (folder / DATABASE).is_file():
        raise InputError(f"there is no store in {folder}; name one with --store")
    store = Store(folder)
    with store.reading() as db:  # all are found first, so that one wrong name removes nothing
        documents = dict.fromkeys(_found(db, each) for each in arguments.documents)
    for document in documents:
        line = remove(store, document, user_name())
        say(f"removed document {document}, {line['name']}")
    return Exit.TRUSTED


def _found(db: Database, given: str) -> int:
    rows = db.execute(
        "SELECT id, name FROM documents WHERE ?1 IN (CAST(id AS TEXT), name, sha256)",
        (printable(given),),
    ).fetchall()
    if not rows:
        raise InputError(f"the store has no document {given}; give its number, name or SHA-256")
    if len(rows) > 1:
        listed = ", ".join(f"{row['id']} ({row['name']})" for row in rows)
        raise UsageError(f"{given} could be any of {listed}; give its number or SHA-256")
    return int(rows[0]["id"])
