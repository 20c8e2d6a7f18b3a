// Studio's server. Each test talks to one that it has started itself, on this machine.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net.Sockets;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Bramble.Tests
{
    internal static class StudioTests
    {
        private const string Text = "var n = 1\ntask go(speed: int)\ntree main { go(1) }\n";

        public static void StudioPausesTheGameAndSavesAnEdit()
        {
            using var folder = new Folder();
            using var scene = new Scene("");
            string path = folder.Write("a.brain", Text);
            scene.World.Bind<BrainTests.Go>();
            Studio studio = scene.World.OpenStudio("test");
            Agent agent = scene.World.Spawn(scene.World.Load(Brain.FromFile(path)), scene);
            scene.Step("1:1");
            using (var client = new Client(studio))
            {
                Expect.Equal(client.Ask("hello")["title"], "test");
                Expect.Equal(client.Ask($"agent {agent.Id}")["name"], scene.ToString());
                client.Ask($"set {agent.Id} n", "5");
                Expect.Equal(agent.Get<int>("n"), 5);
                scene.World.Load(Brain.Parse("tree other { idle }"));
                client.Ask("pause");
                Expect.That(!scene.World.Step(1) && scene.World.Now == TimeSpan.Zero);

                string edited = Text.Replace("go(speed", "go(note: string, speed").Replace("go(1)", "go(\"é\", 7)") + new string('\n', 70000);
                Expect.Equal(client.Ask($"save 0 {client.Ask("read 0")["revision"]} {Encoding.UTF8.GetByteCount(edited)}", edited)["isSaved"], true);
                Expect.Equal(File.ReadAllText(path), edited);
            }
            while (!scene.World.Step(0.1))
            {
                Thread.Yield(); // until the server has seen the client go
            }
            Expect.Equal(scene.Words(), "2:7é");
            using (var client = new Client(studio))
            {
                Expect.Equal(Json.Items(client.Ask("files")["files"]).Count(), 2);
            }
            folder.Write("a.brain", Text);
            Expect.Equal(scene.World.ReloadChangedFiles(), 1);
            studio.Dispose();
            scene.Step("3:1é");
        }

        public static void OnlyItsOwnPageWithTheTokenIsServed()
        {
            using var world = new World();
            var url = new Uri(world.OpenStudio().Url);
            string Get(string target, string headers)
            {
                using var client = new TcpClient(url.Host, url.Port);
                client.GetStream().Write(Encoding.ASCII.GetBytes($"GET {target} HTTP/1.1\r\n{headers}\r\n\r\n"));
                return new StreamReader(client.GetStream()).ReadToEnd();
            }
            string host = $"Host: {url.Authority}";
            Expect.Equal(url.Host, "127.0.0.1");
            Expect.Contains(Get(url.PathAndQuery, host), "Bramble Studio");
            Expect.Contains(Get("/other" + url.Query, host), "404");
            Expect.Contains(Get("/", host), "403 Forbidden");
            Expect.Contains(Get("/?token=" + new string('0', 32), host), "The token is missing or old");
            Expect.Contains(Get(url.PathAndQuery, "Host: game.test"), "only at an IP address");
            Expect.Contains(Get("/socket" + url.Query, host + "\r\nOrigin: http://game.test"), "other origins");
            using var other = new World();
            Expect.Refusal(ErrorCode.IO, "cannot listen", () => other.OpenStudio(port: url.Port));
            Expect.That(new Uri(other.OpenStudio().Url).Port != url.Port);
        }

        public static void ABrainIsRehearsedWithNoGame()
        {
            using var folder = new Folder();
            using Studio studio = Studio.Rehearse(folder.Write("a.brain", Text));
            using var client = new Client(studio);
            Expect.Equal(client.Ask("hello")["isRehearsal"], true);
            Expect.Equal(client.Ask("world")["agents"], 1);
        }

        private sealed class Client : IDisposable
        {
            private readonly Studio studio;
            private readonly ClientWebSocket socket = new();

            public Client(Studio studio)
            {
                this.studio = studio;
                socket.Options.Proxy = null;
                socket.ConnectAsync(new Uri(studio.Url.Replace("http:", "ws:").Replace("/?", "/socket?")), default).Wait();
            }

            public Dictionary<string, object?> Ask(string request, string body = "")
            {
                byte[] message = Encoding.UTF8.GetBytes($"{Encoding.UTF8.GetByteCount(body)} {request}\n{body}");
                Task<string> reply = Task.Run(async () =>
                {
                    // In two frames, as a browser sends a long one.
                    await socket.SendAsync(new ArraySegment<byte>(message, 0, 2), WebSocketMessageType.Binary, false, default);
                    await socket.SendAsync(new ArraySegment<byte>(message, 2, message.Length - 2), WebSocketMessageType.Binary, true, default);
                    (var whole, var piece) = (new MemoryStream(), new byte[4096]);
                    for (WebSocketReceiveResult? result = null; result?.EndOfMessage != true;)
                    {
                        result = await socket.ReceiveAsync(new ArraySegment<byte>(piece), default);
                        whole.Write(piece, 0, result.Count);
                    }
                    return Encoding.UTF8.GetString(whole.ToArray());
                });
                while (!reply.Wait(1))
                {
                    studio.Poll();
                }
                Dictionary<string, object?> answer = Json.Members(Json.Items(Json.Parse(reply.Result)).Single());
                Expect.Equal(answer.GetValueOrDefault("error"), null);
                return answer;
            }

            public void Dispose()
            {
                socket.CloseAsync(WebSocketCloseStatus.NormalClosure, "", default).Wait();
                socket.Dispose();
            }
        }
    }
}
