# Django's own format writes January as 01月.
MONTH_DAY_FORMAT = "n月j日"
