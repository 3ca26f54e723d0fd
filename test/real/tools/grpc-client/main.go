// Usage: grpc-client TARGET CERTIFICATE_FOLDER REQUEST_FILE...
//
// Dials a function as Crossplane does, and sends each request again and again until its standard input ends.
// It prints the error of every call that fails.
package main

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/resolver/dns"
	"google.golang.org/protobuf/types/known/emptypb"
)

const (
	method        = "/apiextensions.fn.proto.v1.FunctionRunnerService/RunFunction"
	serviceConfig = `{"loadBalancingConfig": [{"round_robin": {}}], "methodConfig": [{"name": [{}], "waitForReady": true}]}`
	callTimeout   = 2 * time.Minute
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func dial(target, folder string) *grpc.ClientConn {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(must(os.ReadFile(filepath.Join(folder, "ca.crt"))))
	identity := must(tls.LoadX509KeyPair(filepath.Join(folder, "tls.crt"), filepath.Join(folder, "tls.key")))
	config := &tls.Config{
		Certificates: []tls.Certificate{identity},
		// The tests' certificates name no host, so only the chain is checked.
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			_, err := state.PeerCertificates[0].Verify(x509.VerifyOptions{Roots: roots})
			return err
		},
	}
	return must(grpc.NewClient(target,
		grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithDefaultServiceConfig(serviceConfig)))
}

func main() {
	// By default a name is looked up at most every 30 seconds, which would only make the test longer.
	dns.SetMinResolutionInterval(time.Second)
	connection := dial(os.Args[1], os.Args[2])

	var stopping atomic.Bool
	var callers sync.WaitGroup
	for _, path := range os.Args[3:] {
		// A message passes on the fields that it does not know, so this sends the file's bytes as they are.
		request := &emptypb.Empty{}
		request.ProtoReflect().SetUnknown(must(os.ReadFile(path)))
		callers.Go(func() {
			for !stopping.Load() {
				ctx, cancel := context.WithTimeout(context.Background(), callTimeout)
				if err := connection.Invoke(ctx, method, request, &emptypb.Empty{}); err != nil {
					fmt.Println(err)
				}
				cancel()
			}
		})
	}
	must(io.Copy(io.Discard, os.Stdin))
	stopping.Store(true)
	callers.Wait()
}
