bramble_addon(editor)
