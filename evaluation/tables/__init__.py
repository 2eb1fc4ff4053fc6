"""Results as plain tables. A page, a chart and every export are views of the same one."""
