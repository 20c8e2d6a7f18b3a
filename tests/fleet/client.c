#include "client.h"

#include "support/test.h"

static natsConnection *connection;
static jsCtx *streams;

static void close_client(void *unused)
{
    (void)unused;
    jsCtx_Destroy(streams);
    natsConnection_Destroy(connection);
    streams = NULL;
    connection = NULL;
}

jsCtx *open_client(const char *url)
{
    after_test(close_client, NULL);
    assert_int_equal(natsConnection_ConnectTo(&connection, url), NATS_OK);
    assert_int_equal(natsConnection_JetStream(&streams, connection, NULL), NATS_OK);
    return streams;
}

uint64_t count_messages(jsCtx *client, const char *stream)
{
    jsStreamInfo *info = NULL;
    assert_int_equal(js_GetStreamInfo(&info, client, stream, NULL, NULL), NATS_OK);
    uint64_t count = info->State.Msgs;
    jsStreamInfo_Destroy(info);
    return count;
}
