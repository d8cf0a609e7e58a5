import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import webapp.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("projects", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Scout",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("timing", webapp.fields.StructField(null=True)),
                ("next_at", models.DateTimeField(db_index=True, null=True)),
                ("problem", webapp.fields.StructField(null=True)),
                ("is_on", models.BooleanField(default=False)),
                ("engines", webapp.fields.StructField(default=list)),
                ("takes_proxy_log", models.BooleanField(default=False)),
                ("searched_at", models.DateTimeField(null=True)),
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="scout", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Interest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("own_name", models.CharField(blank=True, max_length=100, verbose_name="Name")),
                ("keywords", webapp.fields.StructField(default=list)),
                ("proposed", webapp.fields.StructField(default=list)),
                ("own_queries", webapp.fields.StructField(default=list)),
                ("approved", webapp.fields.StructField(default=list)),
                ("is_muted", models.BooleanField(default=False)),
                (
                    "scout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="interests", to="scout.scout"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("retrain", "Retrain"), ("learn", "Learn"), ("search", "Search"), ("round", "Round")],
                        max_length=10,
                    ),
                ),
                ("stage", webapp.fields.StructField(null=True)),
                ("attempt", models.PositiveSmallIntegerField(default=1)),
                ("queued_at", models.DateTimeField(auto_now_add=True)),
                (
                    "scout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="errands", to="scout.scout"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CachedPage",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("fetched_at", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("is_hit", models.BooleanField()),
                ("packed_digest", models.BinaryField()),
                (
                    "fetched_by",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="scout.scout"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ScoutPage",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=64)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("read", "Read"),
                            ("kept", "Kept"),
                            ("liked", "Liked"),
                            ("found", "Found"),
                            ("disliked", "Disliked"),
                            ("forgotten", "Forgotten"),
                        ],
                        max_length=10,
                    ),
                ),
                ("url", models.TextField(blank=True)),
                ("title", models.TextField(blank=True)),
                ("visits", models.PositiveIntegerField(default=0)),
                ("days", webapp.fields.StructField(default=list)),
                ("tried_at", models.DateTimeField(null=True)),
                ("packed_digest", models.BinaryField(null=True)),
                ("summary", models.TextField(blank=True)),
                ("signature", webapp.fields.StructField(default=tuple)),
                ("score", models.FloatField(default=0)),
                ("shared_words", webapp.fields.StructField(default=list)),
                ("resembles", models.TextField(blank=True)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "interest",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="pages",
                        to="scout.interest",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="projects.project"
                    ),
                ),
                (
                    "scout",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="pages", to="scout.scout"
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["scout", "role"], name="scout_pages_by_role")],
                "constraints": [models.UniqueConstraint(fields=("scout", "key"), name="page_once_a_scout")],
            },
        ),
    ]
