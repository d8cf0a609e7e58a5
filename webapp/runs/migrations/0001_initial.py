import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import extraction.running.shortcut
import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("marking", "0001_initial"),
        ("projects", "0001_initial"),
        ("snapshots", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "running"),
                            ("paused", "paused"),
                            ("cancelling", "cancelling"),
                            ("finished", "finished"),
                            ("cancelled", "cancelled"),
                        ],
                        default="running",
                        max_length=10,
                    ),
                ),
                ("problem", webapp.fields.StructField(null=True)),
                ("is_cut_short", models.BooleanField(default=False)),
                ("scheduled_for", models.DateTimeField(null=True)),
                ("on_stored_pages", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(null=True)),
                ("announced", models.BooleanField(default=False)),
                ("row_count", models.IntegerField(default=0)),
                ("pending", models.IntegerField(default=0)),
                ("extracted", models.IntegerField(default=0)),
                ("empty", models.IntegerField(default=0)),
                ("blocked", models.IntegerField(default=0)),
                ("disallowed", models.IntegerField(default=0)),
                ("failed", models.IntegerField(default=0)),
                ("not_reached", models.IntegerField(default=0)),
                (
                    "previous",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="runs.run"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="runs", to="projects.project"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", models.BigIntegerField(db_index=True)),
                ("item_id", models.BigIntegerField(db_index=True)),
                ("row", webapp.fields.StructField()),
                (
                    "run",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="links", to="runs.run"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("knowledge", webapp.fields.StructField(default=extraction.running.shortcut.Knowledge)),
                (
                    "run",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="runs.run"),
                ),
                (
                    "spec_version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="marking.specversion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField(blank=True)),
                ("key", models.CharField(max_length=64)),
                ("site", models.CharField(blank=True, max_length=300)),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("trail", webapp.fields.StructField(null=True)),
                ("first_id", models.BigIntegerField(null=True)),
                ("shift_id", models.BigIntegerField(null=True)),
                ("crashes", models.PositiveSmallIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("pending", "waiting"),
                            ("extracted", "extracted"),
                            ("empty", "empty"),
                            ("blocked", "blocked"),
                            ("disallowed", "disallowed"),
                            ("failed", "failed"),
                            ("not_reached", "not reached"),
                        ],
                        default="pending",
                        max_length=12,
                    ),
                ),
                ("reason", webapp.fields.StructField(null=True)),
                ("via", models.CharField(blank=True, max_length=10)),
                ("why", webapp.fields.StructField(null=True)),
                ("stop", models.CharField(blank=True, max_length=20)),
                ("trusted_on", models.CharField(blank=True, max_length=20)),
                ("validators", webapp.fields.StructField(null=True)),
                ("earlier_snapshots", webapp.fields.StructField(default=list)),
                ("row_count", models.PositiveIntegerField(default=0)),
                (
                    "run",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="runs.run"
                    ),
                ),
                (
                    "snapshot",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="snapshots.snapshot",
                    ),
                ),
                (
                    "part",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="pages",
                        to="runs.runpart",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("queue", models.CharField(max_length=20)),
                ("queued_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("begun", models.BooleanField(default=False)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "run",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="shifts", to="runs.run"
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(
                condition=models.Q(("finished_at", None)), fields=("project",), name="one_run_at_a_time"
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="run_number_once_a_project"),
        ),
        migrations.AddIndex(
            model_name="runpage",
            index=models.Index(fields=["run", "state", "shift_id", "site", "id"], name="run_pages_by_state"),
        ),
        migrations.AddIndex(
            model_name="runpage",
            index=models.Index(
                condition=models.Q(("first_id__isnull", False)), fields=["first_id"], name="later_pages"
            ),
        ),
        migrations.AddConstraint(
            model_name="runpage",
            constraint=models.UniqueConstraint(fields=("run", "key", "part", "depth"), name="page_once_a_run"),
        ),
    ]
