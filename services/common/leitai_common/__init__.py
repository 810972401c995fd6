"""What every service needs: errors, keys, releases, serving and storage."""
