"""Looking after the database: locks, migrations, backups and the move to PostgreSQL."""
