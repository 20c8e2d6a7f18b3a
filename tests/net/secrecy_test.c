// What one who sits between a guest and its host can do. All are on real sockets on loopback; the
// host of the first test is another process.
#include <arpa/inet.h>
#include <enet/enet.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "../../addons/support/bytes.h"
#include "party.h"
#include "station.h"

enum {
    DATA_RECORD = 23,
    LARGEST = 2048,
};

static const char code[] = "7K3QM-X9D2A-RT5WB-0HC8N";

// Passes datagrams both ways, and keeps them.
static struct {
    int socket;
    struct sockaddr_in host, guest;
    char address[32];
    brm_buffer record;
    uint8_t last[LARGEST]; // the guest's latest data
    size_t last_length;
    bool holds; // that is not passed on
    int loss;   // in hundredths
    dice luck;
} relay;

static station host, guest;
static brm_time skipped; // by the stations' clock

static struct sockaddr_in loopback(uint16_t port)
{
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
}

static int open_socket(char *address, size_t size)
{
    struct sockaddr_in own = loopback(0);
    socklen_t length = sizeof own;
    int made = socket(AF_INET, SOCK_DGRAM, 0);
    assert_true(made >= 0 && fcntl(made, F_SETFL, O_NONBLOCK) == 0);
    assert_int_equal(bind(made, (struct sockaddr *)&own, length), 0);
    assert_int_equal(getsockname(made, (struct sockaddr *)&own, &length), 0);
    snprintf(address, size, "127.0.0.1:%u", (unsigned)ntohs(own.sin_port));
    return made;
}

static void send_to(int from, const struct sockaddr_in *to, const void *bytes, size_t length)
{
    sendto(from, bytes, length, 0, (const struct sockaddr *)to, sizeof *to);
}

static void close_relay(void *unused)
{
    (void)unused;
    close(relay.socket);
    brm_buffer_free(&relay.record);
}

static void open_relay(uint16_t port)
{
    memset(&relay, 0, sizeof relay);
    relay.socket = open_socket(relay.address, sizeof relay.address);
    relay.host = loopback(port);
    after_test(close_relay, NULL);
}

static void pump(void)
{
    uint8_t bytes[LARGEST];
    struct sockaddr_in from = {0};
    socklen_t size = sizeof from;
    for (ssize_t length; (length = recvfrom(relay.socket, bytes, sizeof bytes, 0,
                                            (struct sockaddr *)&from, &size)) > 0;) {
        bool is_guests = from.sin_port != relay.host.sin_port;
        bool is_data = is_guests && bytes[0] == DATA_RECORD;
        relay.guest = is_guests ? from : relay.guest;
        brm_buffer_add(&relay.record, bytes, (size_t)length);
        if (is_data) {
            memcpy(relay.last, bytes, relay.last_length = (size_t)length);
        }
        if (!(is_data && relay.holds) && roll(&relay.luck, 100) >= relay.loss) {
            send_to(relay.socket, is_guests ? &relay.host : &relay.guest, bytes, (size_t)length);
        }
    }
}

static void play_frame(void)
{
    station *stations[] = {&host, &guest};
    for (size_t i = 0; i < COUNT(stations); i++) {
        if (stations[i]->enet != NULL) {
            station_frame(stations[i], real_time() + skipped);
        }
        pump();
    }
    usleep(500);
    skipped += FRAME;
}

#define PLAY_UNTIL(condition)                                    \
    for (brm_time end = real_time() + PATIENCE; !(condition);) { \
        assert_true(real_time() < end);                          \
        play_frame();                                            \
    }

static void open_host(const char *its_code)
{
    after_test(station_close, &host);
    assert_true(station_open(&host, "127.0.0.1:0", true, its_code));
    open_relay(station_info(&host).port);
}

static brm_net_state join(const char *its_code)
{
    station_close(&guest);
    after_test(station_close, &guest);
    assert_true(station_open(&guest, relay.address, false, its_code));
    PLAY_UNTIL(machine_info(&guest.game).state != BRM_NET_JOINING);
    return machine_info(&guest.game).state;
}

static void assert_messages_flow(void)
{
    static uint64_t id;
    assert_int_equal(brm_net_set_prop(guest.game.session, 0, &(brm_prop){++id, "x", 1}), BRM_OK);
    PLAY_UNTIL(brm_net_find_prop(host.game.session, id) != NULL);
    assert_int_equal(machine_info(&guest.game).host, 0);
}

static bool was_seen(const void *bytes, size_t length)
{
    return memmem(relay.record.bytes, relay.record.length, bytes, length) != NULL;
}

// It tells its port, then its counts on each frame, through props.
static void play_reporting_host(const void *pipe_end)
{
    if (!station_open(&host, "127.0.0.1:0", true, code)) {
        return;
    }
    uint16_t port = station_info(&host).port;
    brm_net_set_prop(host.game.session, 0, &(brm_prop){2, "buried treasure", 15});
    spawn_pig(&host.game, 1, 0);
    if (write(*(const int *)pipe_end, &port, sizeof port) < 0) {
        return;
    }
    for (;;) {
        brm_enet_info info = station_info(&host);
        uint8_t counts[] = {(uint8_t)info.wrong_codes, (uint8_t)info.altered,
                            (uint8_t)info.replayed};
        brm_net_set_prop(host.game.session, 0, &(brm_prop){1, counts, sizeof counts});
        station_frame(&host, real_time());
        usleep(2000);
    }
}

static bool has_counted(uint8_t wrong_codes, uint8_t altered, uint8_t replayed)
{
    const brm_prop *counts = brm_net_find_prop(guest.game.session, 1);
    return counts != NULL &&
           memcmp(counts->bytes, (uint8_t[]){wrong_codes, altered, replayed}, 3) == 0;
}

TEST(another_process_refuses_and_counts_and_gives_nothing_away)
{
    static pid_t child;
    int ends[2];
    uint16_t port = 0;
    assert_int_equal(pipe(ends), 0);
    start_child(&child, play_reporting_host, &ends[1]);
    close(ends[1]);
    assert_int_equal(read(ends[0], &port, sizeof port), sizeof port);
    close(ends[0]);
    open_relay(port);
#define WAIT_UNTIL(condition) PLAY_UNTIL((skipped = 0, condition))
    for (int i = 0; i < 2; i++) {
        station_close(&guest);
        after_test(station_close, &guest);
        assert_true(
            station_open(&guest, relay.address, false, i ? code : "7K3QM-X9D2A-RT5WB-0HC8P"));
        WAIT_UNTIL(machine_info(&guest.game).state != BRM_NET_JOINING);
        assert_int_equal(machine_info(&guest.game).state, i ? BRM_NET_LIVE : BRM_NET_WRONG_CODE);
    }
    WAIT_UNTIL(has_counted(1, 0, 0) && guest.game.pigs[1].blows > 3);
    send_to(relay.socket, &relay.host, relay.last, relay.last_length);
    WAIT_UNTIL(has_counted(1, 0, 1));
    relay.holds = true;
    relay.last_length = 0;
    WAIT_UNTIL(relay.last_length > 0);
    relay.holds = false;
    relay.last[relay.last_length / 2] ^= 1;
    send_to(relay.socket, &relay.host, relay.last, relay.last_length);
    WAIT_UNTIL(has_counted(1, 1, 1));

    assert_memory_equal(brm_net_find_prop(guest.game.session, 2)->bytes, "buried treasure", 15);
    static const char *const secrets[] = {"chops", "wounds",   "strike", "walk", "calm",
                                          "moods", "treasure", "BRMN",   "7K3QM"};
    for (size_t i = 0; i < COUNT(secrets); i++) {
        assert_false(was_seen(secrets[i], strlen(secrets[i])));
    }
}

static void keep_packet(network *net, const flight *packet)
{
    (void)net;
    brm_buffer_add(&relay.record, packet->bytes, packet->length);
}

// Or the test above would prove nothing.
TEST(those_words_can_be_read_in_a_sessions_own_packets)
{
    open_relay(0);
    network *net = open_network();
    net->tap = keep_packet;
    gather(net);
    run_until_blow(net, 0, 3);
    assert_true(was_seen("chops", 5) && was_seen("strike", 6) && was_seen("walk", 4) &&
                was_seen("calm", 4) && was_seen("BRMN", 4));
}

TEST(no_change_to_a_packet_is_let_in_or_breaks_the_connection)
{
    open_host(code);
    assert_int_equal(join(code), BRM_NET_LIVE);
    relay.holds = true;
    relay.last_length = 0;
    PLAY_UNTIL(relay.last_length > 0);
    uint64_t received = machine_info(&host.game).bytes_received;
    uint8_t packet[LARGEST];
    size_t length = relay.last_length;
    for (size_t bit = 0; bit < 8 * length; bit++) {
        memcpy(packet, relay.last, length);
        packet[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_to(relay.socket, &relay.host, packet, length);
        if (bit % 8 == 0) {
            send_to(relay.socket, &relay.host, relay.last, bit / 8 + (bit == 0));
            station_frame(&host, real_time() + skipped);
        }
    }
    for (uint8_t size = 0; size < 20; size++) {
        memcpy(packet, relay.last, length);
        packet[12] = size;
        send_to(relay.socket, &relay.host, packet, 13 + (size_t)size);
    }
    // A fatal alert in the clear, and a hello from the past.
    send_to(relay.socket, &relay.host, "\x15\xfe\xfd\0\0\0\0\0\0\0\x09\0\2\2\x28", 15);
    send_to(relay.socket, &relay.host, relay.record.bytes, 13 + (uint8_t)relay.record.bytes[12]);
    station_frame(&host, real_time() + skipped);
    brm_enet_info info = station_info(&host);
    assert_int_equal(machine_info(&host.game).bytes_received, received);
    // One flip makes it look like the end of a handshake, which may come twice.
    assert_int_equal(info.altered + info.replayed, 9 * length + 20);
    send_to(relay.socket, &relay.host, relay.last, length);
    station_frame(&host, real_time() + skipped);
    assert_true(machine_info(&host.game).bytes_received > received);
}

TEST(only_the_code_lets_one_in_however_it_is_typed)
{
    static const char *const forms[] = {"7k3qm x9d2a rt5wb ohc8n", " 7K3QMX9D2ART5WBOHC8N\r\n",
                                        "\xef\xbb\xbf"
                                        "7K3QM\xe2\x80\x93X9D2A\xe2\x80\x93RT5WB\xc2\xa0"
                                        "0HC8N"};
    open_host(code);
    assert_int_equal(join(NULL), BRM_NET_WRONG_CODE);
    assert_int_equal(join("00000-00000-00000-00000"), BRM_NET_WRONG_CODE);
    assert_int_equal(station_info(&host).wrong_codes, 2);
    assert_int_equal(machine_info(&host.game).bytes_received, 0);
    for (size_t i = 0; i < COUNT(forms); i++) {
        assert_int_equal(join(forms[i]), BRM_NET_LIVE);
        assert_string_equal(station_info(&guest).code, code);
    }
}

TEST(loopback_needs_no_code_and_a_join_survives_loss)
{
    open_host(NULL);
    assert_string_equal(station_info(&host).code, "");
    relay.loss = 20;
    assert_int_equal(join(""), BRM_NET_LIVE);
    relay.loss = 0;
    assert_messages_flow();
}

static void assert_refused(brm_enet_def def, const char *cause)
{
    brm_enet *enet;
    char given[128] = "";
    def.size = sizeof def;
    assert_int_equal(brm_enet_create(&def, &enet, given, sizeof given), BRM_ERROR_ARGUMENT);
    assert_null(enet);
    assert_non_null(strstr(given, cause));
}

TEST(a_bad_address_or_code_is_explained)
{
    static const char *const addresses[] = {"", "127.0.0.1", ":1", "127.0.0.1:", "127.0.0.1:x"};
    static const char *const codes[] = {"secret", "-", "7K3QM-X9D2A-RT5WB-0HC8",
                                        "7K3QM-X9D2A-RT5WB-0HC8NN", "7K3QM-X9D2A-RT5WB-0HC8U"};
    for (size_t i = 0; i < COUNT(addresses); i++) {
        assert_refused((brm_enet_def){.address = addresses[i]}, "HOST:PORT");
        assert_refused((brm_enet_def){.address = "127.0.0.1:0", .is_host = true, .code = codes[i]},
                       "20 letters");
    }
    assert_refused((brm_enet_def){.address = "127.0.0.1:65536"}, "65535");
    assert_refused((brm_enet_def){.address = "127.0.0.1:0"}, "65535");
}

// It is never updated, so it reads and sends nothing.
TEST(a_host_that_others_could_reach_always_has_a_code)
{
    char codes[2][BRM_JOIN_CODE_SIZE];
    for (size_t i = 0; i < COUNT(codes); i++) {
        assert_true(station_open(&host, "0.0.0.0:0", true, NULL));
        snprintf(codes[i], sizeof codes[i], "%s", station_info(&host).code);
        assert_refused((brm_enet_def){.address = brm_enet_address(host.enet)},
                       "needs its join code");
        station_close(&host);
        assert_int_equal(strlen(codes[i]), BRM_JOIN_CODE_SIZE - 1);
    }
    assert_string_not_equal(codes[0], codes[1]);
}

// Each stranger gets as far as it can without the code: it returns its cookie, and falls silent.
TEST(strangers_get_bounded_room_and_players_play_on)
{
    static station strangers[40];
    open_host(code);
    assert_int_equal(join(code), BRM_NET_LIVE);
    for (size_t i = 0; i < COUNT(strangers); i++) {
        after_test(station_close, &strangers[i]);
        assert_true(station_open(&strangers[i], brm_enet_address(host.enet), false, NULL));
        for (int round = 0; round < 2; round++) {
            station_frame(&strangers[i], real_time() + skipped);
            station_frame(&host, real_time() + skipped);
        }
    }
    assert_int_equal(station_info(&host).handshakes, 8);

    char address[32];
    int noisy = open_socket(address, sizeof address);
    uint64_t before = station_info(&host).strangers;
    for (int i = 0; i < 2000; i++) {
        uint8_t noise[200] = {(uint8_t)(20 + i % 5), 0xfe};
        for (size_t j = i % 2 ? 2 : 0; j < sizeof noise; j++) {
            noise[j] = (uint8_t)roll(&relay.luck, 256);
        }
        send_to(noisy, &relay.host, noise, 1 + (size_t)roll(&relay.luck, sizeof noise));
        if (i % 100 == 99) {
            play_frame();
        }
    }
    assert_int_equal(recv(noisy, address, sizeof address, 0), -1);
    close(noisy);
    assert_int_equal(station_info(&host).strangers - before, 2000);
    assert_messages_flow();
    PLAY_UNTIL(station_info(&host).handshakes == 0);
}

static void destroy_old(void *old)
{
    enet_host_destroy(old);
}

// A machine of version 1 speaks over ENet's own connections.
static ENetHost *open_old(void)
{
    ENetAddress own = {.host = htonl(INADDR_LOOPBACK)};
    ENetHost *old = enet_host_create(&own, 1, 1, 0, 0);
    assert_non_null(old);
    after_test(destroy_old, old);
    old->checksum = enet_crc32;
    return old;
}

static void send_as_old(ENetPeer *peer, const uint8_t *bytes, size_t length)
{
    enet_peer_send(peer, 0, enet_packet_create(bytes, length, ENET_PACKET_FLAG_UNSEQUENCED));
}

static const uint8_t old_hello[] = {1, 0, 0, 0, 0, 0, 'B', 'R', 'M', 'N', 1};
static const uint8_t old_goodbye[] = {2, 0, 0, 0, 0, 0, BRM_NET_OTHER_PROTOCOL};

TEST(a_guest_of_version_1_is_told_so)
{
    ENetEvent event = {0};
    open_host(code);
    ENetHost *old = open_old();
    ENetAddress place = {.host = htonl(INADDR_LOOPBACK), .port = station_info(&host).port};
    ENetPeer *peer = enet_host_connect(old, &place, 1, 0);
    PLAY_UNTIL(enet_host_service(old, &event, 0) > 0);
    send_as_old(peer, old_hello, sizeof old_hello);
    PLAY_UNTIL(enet_host_service(old, &event, 0) > 0);
    assert_int_equal(event.type, ENET_EVENT_TYPE_RECEIVE);
    assert_memory_equal(event.packet->data, old_goodbye, sizeof old_goodbye);
    enet_packet_destroy(event.packet);
    assert_int_equal(machine_info(&host.game).bytes_received, 0);
}

TEST(a_host_of_version_1_is_known_for_one)
{
    ENetEvent event = {0};
    ENetHost *old = open_old();
    open_relay(old->address.port);
    after_test(station_close, &guest);
    assert_true(station_open(&guest, relay.address, false, NULL));
    PLAY_UNTIL(enet_host_service(old, &event, 0) > 0 && event.type == ENET_EVENT_TYPE_RECEIVE);
    assert_memory_equal(event.packet->data, old_hello, sizeof old_hello - 1);
    enet_packet_destroy(event.packet);
    send_as_old(event.peer, old_goodbye, sizeof old_goodbye);
    enet_host_flush(old);
    PLAY_UNTIL(machine_info(&guest.game).state == BRM_NET_OTHER_PROTOCOL);
}
