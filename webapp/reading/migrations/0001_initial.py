import django.db.models.deletion
from django.db import migrations, models

import extraction.reading.rules
import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
        ("pages", "0001_initial"),
        ("projects", "0001_initial"),
        ("snapshots", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                ("url", models.TextField(blank=True)),
                ("site", models.CharField(db_index=True, max_length=300)),
                ("changes", models.PositiveIntegerField(default=0)),
                ("is_read", models.BooleanField(default=False)),
                ("problem", webapp.fields.StructField(null=True)),
                ("title", models.TextField(blank=True)),
                ("summary", models.TextField(blank=True)),
                ("keywords", webapp.fields.StructField(default=list)),
                (
                    "page",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="document",
                        to="pages.projectpage",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="documents", to="projects.project"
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
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Shelf",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="shelf",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("changes", models.PositiveIntegerField(db_index=True, default=1)),
                ("is_curated", models.BooleanField(default=False)),
                ("classifier", models.CharField(blank=True, max_length=10)),
                ("problem", webapp.fields.StructField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Text",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="text",
                        serialize=False,
                        to="reading.document",
                    ),
                ),
                ("article", webapp.fields.StructField()),
                ("terms", webapp.fields.StructField()),
            ],
        ),
        migrations.CreateModel(
            name="Relation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("strength", models.FloatField()),
                ("shared", webapp.fields.StructField()),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="relations", to="reading.document"
                    ),
                ),
                (
                    "other",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reading.document"
                    ),
                ),
            ],
            options={
                "ordering": ["-strength"],
            },
        ),
        migrations.CreateModel(
            name="SiteCleaning",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.CharField(max_length=300)),
                ("studied", models.PositiveIntegerField(default=0)),
                ("proposed", webapp.fields.StructField(default=extraction.reading.rules.SiteRules)),
                ("decided", webapp.fields.StructField(default=list)),
                (
                    "workspace",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cleanings", to="accounts.workspace"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("keywords", webapp.fields.StructField(default=list)),
                ("precision", models.FloatField(null=True)),
                ("recall", models.FloatField(null=True)),
                ("f1", models.FloatField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="topics", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Filing",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_user", models.BooleanField(default=False)),
                (
                    "document",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="filings", to="reading.document"
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="filings", to="reading.topic"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(condition=models.Q(("changes__gt", 0)), fields=["project"], name="documents_to_read"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("project", "key"), name="document_once_a_project"),
        ),
        migrations.AddConstraint(
            model_name="sitecleaning",
            constraint=models.UniqueConstraint(fields=("workspace", "site"), name="rules_once_a_site"),
        ),
        migrations.AddConstraint(
            model_name="filing",
            constraint=models.UniqueConstraint(fields=("document", "topic"), name="filed_once"),
        ),
    ]
