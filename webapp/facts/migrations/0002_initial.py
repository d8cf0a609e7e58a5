import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("facts", "0001_initial"),
        ("marking", "0001_initial"),
        ("projects", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="observation",
            name="run",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="observations",
                to="runs.run",
            ),
        ),
        migrations.AddField(
            model_name="observation",
            name="spec_version",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="marking.specversion",
            ),
        ),
        migrations.AddField(
            model_name="importedfile",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="imported_files", to="projects.project"
            ),
        ),
        migrations.AddConstraint(
            model_name="datalink",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_link_a_person"),
        ),
        migrations.AddField(
            model_name="fact",
            name="gone_in",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="runs.run",
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="project",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="facts", to="projects.project"
            ),
        ),
        migrations.AddField(
            model_name="fact",
            name="run",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="runs.run",
            ),
        ),
        migrations.AddConstraint(
            model_name="observation",
            constraint=models.UniqueConstraint(fields=("run", "page_id", "row"), name="row_once_a_run"),
        ),
        migrations.AddConstraint(
            model_name="importedfile",
            constraint=models.UniqueConstraint(fields=("project", "digest"), name="file_once_a_project"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["project", "seen"], name="facts_in_order"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(condition=models.Q(("ended", None)), fields=["project", "seen"], name="current_facts"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(condition=models.Q(("ended", None)), fields=["key"], name="current_keys"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(fields=["line", "moment"], name="facts_on_lines"),
        ),
        migrations.AddIndex(
            model_name="fact",
            index=models.Index(condition=models.Q(("gone_in__isnull", False)), fields=["gone_in"], name="gone_facts"),
        ),
    ]
