import django.db.models.deletion
from django.db import migrations, models

import webapp.facts.models
import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Feed",
            fields=[
                ("timing", webapp.fields.StructField(null=True)),
                ("next_at", models.DateTimeField(db_index=True, null=True)),
                ("problem", webapp.fields.StructField(null=True)),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="feed",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FeedLink",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=webapp.facts.models.new_token, max_length=40, unique=True)),
            ],
        ),
    ]
