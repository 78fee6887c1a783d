"""From a record's dags to trees."""
