"""Takes a secret out of notes, their revisions and their files."""

from governance.actors import Actor
from governance.purging.secret import Secret
from guidance import notes
from guidance.models import Note, Revision, Source


def scrub(actor: Actor, secret: Secret) -> None:
    """Call inside `writing()`. The files follow once it commits."""
    for note in secret.rows(Note.objects.all(), ["text"]):
        notes.change(actor, note, secret.scrub(note.text), Source.PERSON)
    # Revisions keep their hashes. By them, a file that still holds the secret is known to be out of date.
    secret.scrub_rows(Revision.objects.all(), ["text"])
