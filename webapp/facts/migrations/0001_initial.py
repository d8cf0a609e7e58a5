import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.facts.models
import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Observation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("page_id", models.BigIntegerField()),
                ("row", models.PositiveIntegerField()),
                ("seen", models.BigIntegerField()),
                ("url", models.TextField(blank=True)),
                ("origin", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("via", models.CharField(max_length=10)),
                ("packed_values", models.TextField()),
                ("traces", webapp.fields.StructField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="observations", to="projects.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FactBase",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fact_base",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                (
                    "keeps",
                    models.CharField(
                        choices=[
                            ("revisions", "Only new and changed rows"),
                            ("observations", "Every observation, even if nothing changed"),
                        ],
                        default="revisions",
                        max_length=12,
                    ),
                ),
                ("key", webapp.fields.StructField(default=list)),
                ("proposed", webapp.fields.StructField(default=dict)),
                ("types", webapp.fields.StructField(default=dict)),
                ("generation", models.PositiveIntegerField(default=0)),
                ("stale", models.BooleanField(default=False)),
                ("retyped", webapp.fields.StructField(default=list)),
                ("trend", webapp.fields.StructField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="ImportedFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200)),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                ("row_count", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="DataLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=webapp.facts.models.new_token, max_length=40, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="data_links", to="projects.project"
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fact",
            fields=[
                (
                    "observation",
                    models.OneToOneField(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="fact",
                        serialize=False,
                        to="facts.observation",
                    ),
                ),
                ("seen", models.BigIntegerField()),
                ("ended", models.BigIntegerField(null=True)),
                ("revised", models.BooleanField()),
                ("void", models.BooleanField()),
                ("key", models.BigIntegerField()),
                ("line", models.BigIntegerField()),
                ("moment", models.BigIntegerField()),
                ("previous_id", models.BigIntegerField(null=True)),
                ("source", webapp.facts.models.SortKeyField()),
                ("more_slots", models.JSONField(null=True)),
                ("slot_0", webapp.facts.models.SortKeyField(null=True)),
                ("slot_1", webapp.facts.models.SortKeyField(null=True)),
                ("slot_2", webapp.facts.models.SortKeyField(null=True)),
                ("slot_3", webapp.facts.models.SortKeyField(null=True)),
                ("slot_4", webapp.facts.models.SortKeyField(null=True)),
                ("slot_5", webapp.facts.models.SortKeyField(null=True)),
                ("slot_6", webapp.facts.models.SortKeyField(null=True)),
                ("slot_7", webapp.facts.models.SortKeyField(null=True)),
                ("slot_8", webapp.facts.models.SortKeyField(null=True)),
                ("slot_9", webapp.facts.models.SortKeyField(null=True)),
                ("slot_10", webapp.facts.models.SortKeyField(null=True)),
                ("slot_11", webapp.facts.models.SortKeyField(null=True)),
                ("slot_12", webapp.facts.models.SortKeyField(null=True)),
                ("slot_13", webapp.facts.models.SortKeyField(null=True)),
                ("slot_14", webapp.facts.models.SortKeyField(null=True)),
                ("slot_15", webapp.facts.models.SortKeyField(null=True)),
                ("slot_16", webapp.facts.models.SortKeyField(null=True)),
                ("slot_17", webapp.facts.models.SortKeyField(null=True)),
                ("slot_18", webapp.facts.models.SortKeyField(null=True)),
                ("slot_19", webapp.facts.models.SortKeyField(null=True)),
                ("slot_20", webapp.facts.models.SortKeyField(null=True)),
                ("slot_21", webapp.facts.models.SortKeyField(null=True)),
                ("slot_22", webapp.facts.models.SortKeyField(null=True)),
                ("slot_23", webapp.facts.models.SortKeyField(null=True)),
                ("slot_24", webapp.facts.models.SortKeyField(null=True)),
                ("slot_25", webapp.facts.models.SortKeyField(null=True)),
                ("slot_26", webapp.facts.models.SortKeyField(null=True)),
                ("slot_27", webapp.facts.models.SortKeyField(null=True)),
                ("slot_28", webapp.facts.models.SortKeyField(null=True)),
                ("slot_29", webapp.facts.models.SortKeyField(null=True)),
                ("slot_30", webapp.facts.models.SortKeyField(null=True)),
                ("slot_31", webapp.facts.models.SortKeyField(null=True)),
            ],
        ),
    ]
