"""What every package uses: errors, the cache, fan-out, retries, safe output and units."""
