bramble_addon(senses)
bramble_embed_brains(bramble_senses brm_senses_brains ${CMAKE_CURRENT_SOURCE_DIR}/senses.brain)
