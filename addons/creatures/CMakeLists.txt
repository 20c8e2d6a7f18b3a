bramble_addon(creatures)
# The other add-ons' declarations are here too, so that tools check a brain without linking those.
bramble_embed_brains(bramble_creatures brm_creatures_brains
                     ${CMAKE_CURRENT_SOURCE_DIR}/creatures.brain
                     ${CMAKE_CURRENT_SOURCE_DIR}/../senses/senses.brain
                     ${CMAKE_CURRENT_SOURCE_DIR}/../paths/paths.brain)
