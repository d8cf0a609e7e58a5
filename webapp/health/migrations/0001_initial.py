import django.db.models.deletion
from django.db import migrations, models

import webapp.fields
import webapp.health.models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Health",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="health",
                        serialize=False,
                        to="projects.project",
                    ),
                ),
                ("usual", webapp.fields.StructField(default=webapp.health.models.Yield)),
                ("lost", webapp.fields.StructField(default=dict)),
                ("excused", webapp.fields.StructField(default=frozenset)),
                ("told", webapp.fields.StructField(default=frozenset)),
            ],
        ),
    ]
