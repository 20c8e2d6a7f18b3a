bramble_find(nats libnats)
bramble_needs(PkgConfig::nats)

find_package(Threads REQUIRED)
bramble_addon(fleet)
target_compile_definitions(bramble_fleet PRIVATE _XOPEN_SOURCE=700)
target_link_libraries(bramble_fleet PRIVATE PkgConfig::nats Threads::Threads)
