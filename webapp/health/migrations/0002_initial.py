import django.db.models.deletion
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("health", "0001_initial"),
        ("runs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Verdict",
            fields=[
                (
                    "run",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="verdict",
                        serialize=False,
                        to="runs.run",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("ok", "ok"), ("partial", "partial"), ("failed", "failed"), ("overdue", "overdue")],
                        max_length=10,
                    ),
                ),
                ("reasons", webapp.fields.StructField()),
                ("gave", webapp.fields.StructField()),
            ],
        ),
        migrations.AddField(
            model_name="health",
            name="verdict",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="health.verdict"
            ),
        ),
    ]
