import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("feeds", "0001_initial"),
        ("projects", "0001_initial"),
        ("reading", "0001_initial"),
        ("snapshots", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="feedlink",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="feed_links", to="projects.project"
            ),
        ),
        migrations.AddField(
            model_name="feedlink",
            name="user",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("checked_at", models.DateTimeField(null=True)),
                ("problem", webapp.fields.StructField(null=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sources", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Item",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="item",
                        serialize=False,
                        to="reading.document",
                    ),
                ),
                ("published_at", models.DateTimeField(db_index=True)),
                (
                    "first_told",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="retellings",
                        to="feeds.item",
                    ),
                ),
                (
                    "picture",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="snapshots.asset"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="items", to="feeds.source"
                    ),
                ),
            ],
            options={
                "ordering": ["-published_at", "document_id"],
            },
        ),
        migrations.AddConstraint(
            model_name="feedlink",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="one_feed_link_a_person"),
        ),
    ]
