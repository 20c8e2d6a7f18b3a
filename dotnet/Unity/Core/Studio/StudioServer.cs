// Serves the app over HTTP, and carries its messages over a WebSocket. It is not the C server,
// which needs POSIX and a shared CivetWeb. Its threads do all the waiting and never touch the
// world: one that has a whole message sleeps until the game has answered it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using Bramble.Interop;

namespace Bramble
{
    internal sealed class StudioServer : IDisposable
    {
        public const int MaxClients = 4;
        private const int MaxConnections = 16, MaxHeadBytes = 16 << 10, MaxMessageBytes = 8 << 20, TimeoutMilliseconds = 5000;
        private const int FirstUsualPort = 20000, UsualPorts = 10000; // below those that systems hand out
        private const string HandshakeSuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; // RFC 6455

        private readonly object gate = new();
        private readonly Queue<Request> requests = new();
        private readonly HashSet<TcpClient> connections = new(), clients = new();
        private readonly TcpListener listener;
        private readonly byte[] token;
        private bool isStopping, hasLastClientLeft;

        public StudioServer(IPAddress address, int port, string title)
        {
            var secret = new byte[16];
            RandomNumberGenerator.Fill(secret);
            string text = BitConverter.ToString(secret).Replace("-", "").ToLowerInvariant();
            token = Encoding.ASCII.GetBytes(text);
            int usual = FirstUsualPort + (int)(Utf8.Hash(Encoding.UTF8.GetBytes(title)) % UsualPorts);
            listener = Listen(address, port != 0 ? port : usual, out SocketException? problem) ??
                (port == 0 ? Listen(address, 0, out problem) : null) ??
                throw new BrambleException(ErrorCode.IO, $"Studio cannot listen at {address}:{port}: {problem!.Message}", cause: problem);
            Url = $"http://{new IPEndPoint(address.Equals(IPAddress.Any) ? IPAddress.Loopback : address, ((IPEndPoint)listener.LocalEndpoint).Port)}/?token={text}";
            new Thread(Accept) { IsBackground = true, Name = "Bramble Studio" }.Start();
        }

        public string Url { get; }

        public bool HasRequest
        {
            get
            {
                lock (gate)
                {
                    return requests.Count > 0;
                }
            }
        }

        public Request? TakeRequest()
        {
            lock (gate)
            {
                return requests.TryDequeue(out Request? next) ? next : null;
            }
        }

        public void Release(Request request)
        {
            lock (gate)
            {
                request.IsOver = true;
                Monitor.PulseAll(gate);
            }
        }

        // Whether the last client has gone since this was last asked.
        public bool HasLastClientLeft()
        {
            lock (gate)
            {
                bool was = hasLastClientLeft;
                hasLastClientLeft = false;
                return was;
            }
        }

        public void Dispose()
        {
            lock (gate)
            {
                isStopping = true;
                listener.Stop();
                connections.ToList().ForEach(client => client.Dispose());
                clients.Clear();
                while (TakeRequest() is { } request)
                {
                    Release(request);
                }
            }
        }

        private static TcpListener? Listen(IPAddress address, int port, out SocketException? problem)
        {
            var listener = new TcpListener(address, port);
            problem = null;
            try
            {
                listener.Start();
                return listener;
            }
            catch (SocketException error)
            {
                problem = error;
                return null;
            }
        }

        // The request's line, and its headers; null if it is no whole request.
        private static (string[] Line, Dictionary<string, string> Headers)? ReadHead(Stream stream)
        {
            var head = new StringBuilder();
            for (int ending = 0; ending < 4;)
            {
                int next = stream.ReadByte(); // one at a time, since a WebSocket's frames may follow
                if (next < 0 || head.Append((char)next).Length > MaxHeadBytes)
                {
                    return null;
                }
                ending = next == "\r\n"[ending % 2] ? ending + 1 : 0;
            }
            string[] lines = head.ToString().Split("\r\n");
            var headers = new Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
            foreach (string[] header in lines.Skip(1).Select(line => line.Split(':', 2)).Where(header => header.Length == 2))
            {
                headers[header[0]] = header[1].Trim();
            }
            return lines[0].Split(' ') is { Length: 3 } first ? (first, headers) : null;
        }

        private static unsafe (string Type, byte[] Bytes)? FindFile(string path)
        {
            for (RawAppFile* file = Native.bramble_native_app_files(); file->Path != null; file++)
            {
                if (Utf8.Read(file->Path) == path)
                {
                    return (Utf8.Read(file->Type), new ReadOnlySpan<byte>(file->Bytes, (int)file->Length).ToArray());
                }
            }
            return null;
        }

        private static void Respond(Stream stream, string method, string status, string type, byte[] body)
        {
            stream.Write(Encoding.ASCII.GetBytes(
                $"HTTP/1.1 {status}\r\nContent-Type: {type}\r\nContent-Length: {body.Length}\r\nCache-Control: no-store\r\n" +
                "Referrer-Policy: no-referrer\r\nX-Frame-Options: DENY\r\nX-Content-Type-Options: nosniff\r\nConnection: close\r\n\r\n"));
            stream.Write(body, 0, method == "HEAD" ? 0 : body.Length);
        }

        // Null when the client has done, or has sent too much.
        private static byte[]? Receive(WebSocket socket, byte[] piece)
        {
            var message = new MemoryStream();
            while (true)
            {
                WebSocketReceiveResult result = socket.ReceiveAsync(new ArraySegment<byte>(piece), default).GetAwaiter().GetResult();
                if (result.MessageType == WebSocketMessageType.Close || message.Length + result.Count > MaxMessageBytes)
                {
                    return null;
                }
                message.Write(piece, 0, result.Count);
                if (result.EndOfMessage)
                {
                    return message.ToArray();
                }
            }
        }

        // A thread's exception would end the game, and whatever goes wrong here concerns one client.
        private void Accept()
        {
            while (!Volatile.Read(ref isStopping))
            {
                try
                {
                    TcpClient client = listener.AcceptTcpClient();
                    lock (gate)
                    {
                        if (isStopping || connections.Count == MaxConnections)
                        {
                            client.Dispose();
                            continue;
                        }
                        connections.Add(client);
                    }
                    new Thread(() => HandleConnection(client)) { IsBackground = true, Name = "Bramble Studio" }.Start();
                }
                catch (Exception)
                {
                    Thread.Sleep(10); // it may be out of sockets
                }
            }
        }

        private void HandleConnection(TcpClient client)
        {
            try
            {
                (client.NoDelay, client.ReceiveTimeout, client.SendTimeout) = (true, TimeoutMilliseconds, TimeoutMilliseconds);
                Serve(client, client.GetStream());
            }
            catch (Exception)
            {
                // It has gone, or does not speak the protocol.
            }
            lock (gate)
            {
                connections.Remove(client);
                hasLastClientLeft |= clients.Remove(client) && clients.Count == 0;
                client.Dispose();
            }
        }

        private void Serve(TcpClient client, Stream stream)
        {
            if (ReadHead(stream) is not var (line, headers))
            {
                return;
            }
            string[] target = line[1].Split('?', 2);
            void Refuse(string status, string reason) => Respond(stream, line[0], status, "text/plain", Encoding.ASCII.GetBytes(reason));

            if (RefusalOf(headers, target.Length > 1 ? target[1] : "") is { } refusal)
            {
                Refuse("403 Forbidden", refusal);
            }
            else if (FindFile(target[0]) is var (type, bytes))
            {
                Respond(stream, line[0], "200 OK", type, bytes);
            }
            else if (target[0] != "/socket" || !headers.TryGetValue("Sec-WebSocket-Key", out string? key))
            {
                Refuse("404 Not Found", "Studio has no such file.");
            }
            else if (!TryAddClient(client))
            {
                Refuse("503 Service Unavailable", "Studio is open in too many tabs.");
            }
            else
            {
                client.ReceiveTimeout = 0;
                ServeSocket(client, stream, key);
            }
        }

        private string? RefusalOf(Dictionary<string, string> headers, string query)
        {
            // A page elsewhere can point its own name at this machine, but cannot make that name an address.
            if (!headers.TryGetValue("Host", out string? host) || !Uri.TryCreate($"http://{host}", UriKind.Absolute, out Uri? uri) ||
                (uri.Host != "localhost" && uri.HostNameType is not (UriHostNameType.IPv4 or UriHostNameType.IPv6)))
            {
                return "Studio answers only at an IP address or at localhost.";
            }
            if (headers.TryGetValue("Origin", out string? origin) && origin != $"http://{host}")
            {
                return "Studio does not answer pages from other origins.";
            }
            string given = query.Split('&').FirstOrDefault(pair => pair.StartsWith("token=", StringComparison.Ordinal)) ?? "token=";
            return CryptographicOperations.FixedTimeEquals(Encoding.ASCII.GetBytes(given.Substring("token=".Length)), token)
                ? null
                : "The token is missing or old: open the address that the game gave when it started.";
        }

        private bool TryAddClient(TcpClient client)
        {
            lock (gate)
            {
                return !isStopping && clients.Count < MaxClients && clients.Add(client);
            }
        }

        private void ServeSocket(TcpClient client, Stream stream, string key)
        {
            using SHA1 sha1 = SHA1.Create();
            string proof = Convert.ToBase64String(sha1.ComputeHash(Encoding.ASCII.GetBytes(key + HandshakeSuffix)));
            stream.Write(Encoding.ASCII.GetBytes($"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: {proof}\r\n\r\n"));
            // Its keep-alive frames are how the system finds out that a client has vanished.
            using WebSocket socket = WebSocket.CreateFromStream(stream, isServer: true, null, TimeSpan.FromSeconds(2));
            var piece = new byte[16 << 10];
            while (Receive(socket, piece) is { } message && WaitForReply(client, message) is { } reply)
            {
                // Binary, since a browser drops the connection over a text frame that is not UTF-8.
                socket.SendAsync(new ArraySegment<byte>(reply), WebSocketMessageType.Binary, true, default).GetAwaiter().GetResult();
            }
            socket.CloseOutputAsync(WebSocketCloseStatus.NormalClosure, "", default).GetAwaiter().GetResult();
        }

        private byte[]? WaitForReply(TcpClient client, byte[] message)
        {
            var request = new Request(message);
            lock (gate)
            {
                if (!clients.Contains(client))
                {
                    return null;
                }
                requests.Enqueue(request);
                while (!request.IsOver)
                {
                    Monitor.Wait(gate);
                }
            }
            return request.Reply;
        }

        internal sealed class Request
        {
            public Request(byte[] message) => Message = message;

            public byte[] Message { get; }

            public byte[]? Reply { get; set; }

            public bool IsOver { get; set; }
        }
    }
}
