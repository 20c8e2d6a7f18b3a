if(TARGET bramble::net_enet)
  meadow_extension(online SOURCES props.c parties.c sharing.c LIBRARIES bramble::net_enet)
endif()
