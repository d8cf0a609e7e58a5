import django.db.models.deletion
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Parameter",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=120, verbose_name="Name")),
                ("kind", models.CharField(default="text", max_length=10, verbose_name="Type")),
                ("unit", models.CharField(blank=True, max_length=30, verbose_name="Unit")),
                ("type_is_settled", models.BooleanField(default=False)),
                ("accepted", models.BooleanField(default=True)),
                ("touched", models.BooleanField(default=False)),
                ("position", models.PositiveIntegerField(default=0)),
                ("variants", webapp.fields.StructField(default=list)),
                ("examples", webapp.fields.StructField(default=list)),
                ("page_ids", webapp.fields.StructField(default=list)),
                ("sites", models.PositiveSmallIntegerField(default=0)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="parameters", to="projects.project"
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "constraints": [models.UniqueConstraint(fields=("project", "name"), name="name_once_a_project")],
            },
        ),
    ]
