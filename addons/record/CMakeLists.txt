bramble_addon(record)
