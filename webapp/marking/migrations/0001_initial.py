from django.db import migrations, models

import webapp.fields
import webapp.marking.teaching


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("teaching", webapp.fields.StructField(default=webapp.marking.teaching.untaught)),
                ("undo", webapp.fields.StructField(default=list)),
            ],
        ),
        migrations.CreateModel(
            name="SpecVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("spec", webapp.fields.StructField()),
                ("binding", webapp.fields.StructField()),
                ("teaching", webapp.fields.StructField()),
                ("note", webapp.fields.StructField(null=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
    ]
