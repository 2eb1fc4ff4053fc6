from django.conf import settings
from django.db import migrations, models

OLD, NEW = "corpus.Membership.person", "corpus.Seat.person"


def relabel_moves(apps, schema_editor):
    """A merge notes the rows that it moved under their model's name, and its undo reads that."""
    changes = apps.get_model("corpus.PersonChange").objects
    for pk, by_person in list(changes.values_list("pk", "moves")):
        if relabelled := [moves for moves in by_person.values() if OLD in moves]:
            for moves in relabelled:
                moves[NEW] = moves.pop(OLD)
            changes.filter(pk=pk).update(moves=by_person)


class Migration(migrations.Migration):
    dependencies = [("corpus", "0007_reading_choices_and_openings")]

    operations = [
        migrations.RemoveConstraint("membership", "one_role_a_member"),
        migrations.RenameModel("Membership", "Seat"),
        migrations.AddConstraint(
            "seat", models.UniqueConstraint(fields=("collection", "user"), name="one_seat_a_user")
        ),
        migrations.AlterField(
            "seat",
            "collection",
            models.ForeignKey("corpus.collection", models.CASCADE, related_name="seats"),
        ),
        migrations.AlterField(
            "seat",
            "user",
            models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="seats"),
        ),
        migrations.RunPython(relabel_moves),
    ]
