from django.db import migrations, models


def take_present_units(apps, schema_editor):
    parameter = apps.get_model("parameters", "Parameter").objects.filter(pk=models.OuterRef("parameter"))
    rules = apps.get_model("alerts", "Rule").objects.filter(parameter__isnull=False)
    rules.update(unit=models.Subquery(parameter.values("unit")))


class Migration(migrations.Migration):
    dependencies = [("alerts", "0001_initial")]

    operations = [
        migrations.AddField(model_name="rule", name="unit", field=models.CharField(blank=True, max_length=30)),
        migrations.RunPython(take_present_units, migrations.RunPython.noop),
    ]
