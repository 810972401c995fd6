var x={turnsPerSecond:2};var z=class{constructor(e,t=()=>{}){this.size=e;this.onMove=t;this.centre=[e[0]/2,e[1]/2]}size;onMove;zoom=1;centre;#e=[1,1];get scale(){return this.zoom*Math.min(this.#e[0]/this.size[0],this.#e[1]/this.size[1])}aim(e,t){this.#e=t,this.centre=L(n=>{let s=Math.min(this.size[n],t[n]/this.scale)/2;return Math.max(s,Math.min(this.size[n]-s,this.centre[n]))}),e.translate(t[0]/2,t[1]/2),e.scale(this.scale,this.scale),e.translate(-this.centre[0],-this.centre[1]),e.beginPath(),e.rect(0,0,...this.size),e.clip(),e.imageSmoothingEnabled=!1}onBoard(e){return L(t=>this.centre[t]+(e[t]-this.#e[t]/2)/this.scale)}zoomBy(e,t=L(n=>this.#e[n]/2)){let n=this.onBoard(t);this.zoom=Math.max(1,Math.min(24,this.zoom*e));let s=this.onBoard(t);this.centre=L(i=>this.centre[i]+n[i]-s[i]),this.onMove()}panBy(e){this.centre=L(t=>this.centre[t]-e[t]/this.scale),this.onMove()}approach(e,t){this.centre=L(n=>this.centre[n]+(e[n]-this.centre[n])*t)}listen(e,t){let n=new Map,s=()=>{let[i,o]=n.values();return Math.hypot(i[0]-o[0],i[1]-o[1])||1};e.onwheel=i=>{if(!i.ctrlKey&&!t())return;i.preventDefault();let o=Math.max(-1,Math.min(1,i.deltaY/(i.deltaMode?3:100)));this.zoomBy(1.3**-o,[i.offsetX,i.offsetY])},e.ondblclick=i=>{this.zoomBy(this.zoom>1?0:4,[i.offsetX,i.offsetY])},e.onpointerdown=i=>{e.setPointerCapture(i.pointerId),n.set(i.pointerId,[i.offsetX,i.offsetY])},e.onlostpointercapture=i=>n.delete(i.pointerId),e.onpointermove=({pointerId:i,offsetX:o,offsetY:l})=>{let[a,h]=[n.get(i),[o,l]];if(!a||!h)return;let p=n.size>1&&s();n.set(i,h),p&&this.zoomBy(s()/p,h),this.panBy(L(m=>(h[m]-a[m])/n.size))}}};function L(r){return[r(0),r(1)]}var G="#12161c",ve="#56b4e9 #e69f00 #cc79a7 #f0e442 #00b888 #ffffff #e8590c #3b7dd8 #a0a0a0 #b39dff",te=["circle","square","diamond","triangle"],we={square:4,diamond:4,triangle:3,hexagon:6,star:10},ne=ve.split(" "),C=r=>ne[r%ne.length],j=r=>te[r%te.length];function A(r,e,[t,n],s){if(e==="circle"){r.moveTo(t+s,n),r.arc(t,n,s,0,2*Math.PI);return}let i=we[e];for(let o=0;o<i;o++){let l=2*Math.PI*(o+(e==="square"?.5:0))/i,a=e==="star"?o%2?.65:1.4:.85+1.5/i,[h,p]=[Math.sin(l)*s*a,-Math.cos(l)*s*a];r[o?"lineTo":"moveTo"](t+h,n+p)}r.closePath()}function $(r,e,t,n){r.beginPath();for(let s of e)r.lineTo(...s);r.strokeStyle=t,r.lineWidth=n,r.stroke()}function re(r,[e,t],n,s){for(let i of[n,-n]){let o=[[e-n,t-i],[e+n,t+i]];$(r,o,s,n/2)}}function B(r,e,t,n,s="#fff"){r.save(),r.translate(...t),r.scale(n/16,n/16),Object.assign(r,{textAlign:"center",textBaseline:"middle",lineJoin:"round"}),Object.assign(r,{font:"600 16px system-ui, sans-serif",lineWidth:4}),Object.assign(r,{strokeStyle:G,fillStyle:s}),r.strokeText(e,0,1),r.fillText(e,0,1),r.restore()}function c(r,e,...t){let n=document.createElement(r);return e&&(n.className=`lv-${e}`),M(n,...t)}function M(r,...e){return r.replaceChildren(...e.filter(t=>!!t)),r}function I(r,e,t){let n=Object.assign(c("button","button",r),{type:"button",title:e,onclick:t});return n.ariaLabel=e,n}function T(r){let[e,t]=["svg","path"].map(n=>document.createElementNS("http://www.w3.org/2000/svg",n));return e.setAttribute("viewBox","0 0 16 16"),t.setAttribute("d",r),e.append(t),e}function O(r){let e=r.className.startsWith("lv-"),t=e?devicePixelRatio:1,n=e?r.clientWidth:r.width,s=e?r.clientHeight:r.height,[i,o]=[n,s].map(a=>Math.round(a*t));(r.width!==i||r.height!==o)&&Object.assign(r,{width:i,height:o});let l=r.getContext("2d");return l.reset(),l.scale(t,t),l.fillStyle=G,l.fillRect(0,0,n,s),{pen:l,width:n,height:s}}function R(r,e,t){let n=0,s=()=>{n||=requestAnimationFrame(()=>{n=0,t()})},i=new ResizeObserver(s);return i.observe(r),e.addEventListener("abort",()=>{i.disconnect(),cancelAnimationFrame(n)}),s}var be=40;function se(r){let{note:e,marks:t}=Object(r),n=e===void 0&&t===void 0?r:e;return typeof n=="string"?n:JSON.stringify(n,null,1)??""}function oe(r,e,t,n,s){let{marks:i}=Object(e);for(let o of Array.isArray(i)?i:[]){let{at:l,to:a,radius:h,text:p,color:m}=Object(o);if(!ie(l))continue;let f=typeof m=="string"&&CSS.supports("color",m)?m:s,[v,u]=t(l),g=t([l[0]+(Number.isFinite(h)?Number(h):0),l[1]]),b=Math.hypot(g[0]-v,g[1]-u)||Math.max(.7,6/n);if(ie(a)){let[y,d]=t(a,l),w=Math.atan2(d-u,y-v),S=k=>[y-Math.cos(w+k)*9/n,d-Math.sin(w+k)*9/n];$(r,[[v,u],[y,d],S(.5),[y,d],S(-.5)],f,1.5/n)}else r.beginPath(),A(r,"circle",[v,u],b),Object.assign(r,{strokeStyle:f,lineWidth:1.5/n}).stroke();typeof p=="string"&&B(r,p.slice(0,be),[v,u-b-8/n],12/n,f)}}function ie(r){return Array.isArray(r)&&r.length===2&&r.every(Number.isFinite)}function P(r,e=""){let t=JSON.stringify(r)??"";if(t.length<=60||typeof r!="object"||!r||Array.isArray(r)&&r.every(i=>JSON.stringify(i).length<16))return t;let n=`${e} `,s=Array.isArray(r)?r.map(i=>e?JSON.stringify(i):P(i,n)):Object.entries(r).map(([i,o])=>`${JSON.stringify(i)}: ${P(o,n)}`);return`${t[0]}
${n}${s.join(`,
${n}`)}
${e}${t.at(-1)}`}var ye=24,H=class{constructor(e,t){this.playback=e;let n=x.size?.(e.outline.map)??[4,3];if(this.camera=new z(n,()=>this.repaint()),this.element.style.aspectRatio=n.join("/"),this.#e.role="img",this.#e.ariaLabel=`The board ${e.outline.map.id}`,this.repaint=R(this.#e,t,()=>this.#r()),x.draw)this.element.append(this.#e,this.#t),e.on("moment tween",()=>this.#r());else{let s=this.element.appendChild(c("pre","text"));e.on("moment",()=>{s.textContent=P(e.moment?.eye?.view??e.moment?.frames[0])})}}playback;element=c("div","board");camera;showsMarks=!0;follows=!1;repaint;#e=c("canvas","canvas");#t=c("div","tip");#n;listen(e){this.camera.listen(this.#e,e);let t=n=>{this.#n=n,this.repaint()};this.#e.onmousemove=({offsetX:n,offsetY:s})=>t([n,s]),this.#e.onmouseleave=()=>t()}follow(e){this.follows=e;let t=e?Math.max(...this.camera.size)/ye:1;this.camera.zoomBy(t/this.camera.zoom)}#r(){try{this.#s()}catch(e){this.#t.textContent=`The game's painter failed: ${e}`}}#s(){let{moment:e,progress:t,outline:n,isPlaying:s}=this.playback;if(!e||!this.#e.clientWidth||!this.#e.clientHeight)return;let{pen:i,width:o,height:l}=O(this.#e),[a,...h]=e.frames,p=e.eye&&{...e.eye,action:e.eye.record.action},m={board:n.map,frame:a,earlier:h,progress:t,eye:p,scale:1},f=this.follows&&x.focus?.(m);f&&this.camera.approach(f,s?.08:1),this.camera.aim(i,[o,l]),m.scale=this.camera.scale,i.save(),x.draw?.(i,m),i.restore();let v=(g,b)=>x.place?.(g,n.map,b)??g;for(let[g,b]of this.showsMarks?e.notes.entries():[])oe(i,b,v,m.scale,C(g));let u=this.#n&&x.describe?.(this.camera.onBoard(this.#n),m);this.#t.textContent=u??"",this.#e.style.touchAction=this.camera.zoom>1?"none":"pan-y"}};var le="On the timeline: \u25AE battle  \u25C6 raze  \u2715 strike",ae=2;function ce(r,e,t){let n=c("canvas","canvas"),s=Object.assign(c("input","slider"),{type:"range",ariaLabel:"Tick"}),i=c("div","timeline",n,s);s.oninput=()=>r.seek(s.valueAsNumber);let o=R(n,t,()=>{let{pen:l,width:a,height:h}=O(n),{first:p,last:m,turn:f,outline:v}=r,u=d=>ae+(d-p)/(m-p||1)*(a-2*ae);l.fillStyle="#ffffff24",l.fillRect(0,0,u(f),h);let g=new Map;for(let{kind:d,turn:w,weight:S}of e.markers){let k=3*Math.floor(u(w)/3);d==="battle"&&g.set(k,(g.get(k)??0)+S)}let b=Math.max(...g.values());l.fillStyle="#9aa7b8";for(let[d,w]of g)l.fillRect(d,h,2,-3-(h-14)*Math.sqrt(w/b));let y=new Set;for(let{kind:d,turn:w}of e.markers){let S=`${d} ${Math.round(u(w)/4)}`;d==="battle"||y.has(S)||(y.add(S),l.beginPath(),d==="strike"?re(l,[u(w),h-6],3,"#ff7b5c"):A(l,"diamond",[u(w),7],3.5),l.fillStyle="#f0e442",l.fill())}l.fillStyle="#ffffff66",e.done<1&&l.fillRect(0,0,u(e.done*v.lastTurn),1)});return e.addEventListener("change",()=>{i.ariaBusy=String(e.done<1),o()}),r.on("moment state",()=>{Object.assign(s,{min:r.first,max:r.last,value:r.turn}),o()}),i}var U=[.1,.25,.5,1,2,4,8,16,32],E={play:"M4 2l10 6-10 6z",pause:"M3 2h4v12H3zM9 2h4v12H9z",back:"M3 3h2v10H3zM13 3v10L6 8z",forward:"M11 3h2v10h-2zM3 3v10l7-5z",event:"M1 4l5 4-5 4zM11 3l4 5-4 5-4-5z",theme:"M8 1a7 7 0 100 14A7 7 0 008 1zm0 1.5a5.5 5.5 0 010 11z",follow:"M7 0h2v4H7zM7 12h2v4H7zM0 7h4v2H0zM12 7h4v2h-4zM8 6a2 2 0 100 4 2 2 0 000-4z",fit:"M2 2h5v2H4v3H2zM9 2h5v5h-2V4H9zM2 9h2v3h3v2H2zM12 9h2v5H9v-2h3z"},xe=[["Space","play or pause"],["\u2190 \u2192","step; with Shift, ten ticks"],["Home End","first or last tick"],["[ ]","last or next event"],["\u2191 \u2193","faster or slower"],["+ \u2212 0","zoom in, out, or to fit; or use the wheel, and drag"],["F","follow the fighting"],["V","see as the next seat did"],["M","bots' marks"],["T","light or dark"]];function me(r,e,t,n){let s=c("div","help",...xe.map(ke),x.legend,c("br",""));s.append(le),s.hidden=!0;let i=d=>{e.seek(n.eventBeside(e.turn,d)??e.turn)},o=()=>U.find(d=>d>e.speed)??e.speed,l=()=>U.findLast(d=>d<e.speed)??e.speed,a={" ":()=>e.toggle(),arrowleft:d=>e.step(-d),arrowright:d=>e.step(d),home:()=>e.seek(e.first),end:()=>e.seek(e.last),"[":()=>i(-1),"]":()=>i(1),arrowup:()=>e.setSpeed(o()),arrowdown:()=>e.setSpeed(l()),"+":()=>t.camera.zoomBy(1.5),"=":()=>t.camera.zoomBy(1.5),"-":()=>t.camera.zoomBy(1/1.5),0:()=>m(!1),f:()=>m(!t.follows),v:()=>e.setSeat((e.seat??-1)+1),m:()=>Object.assign(t,{showsMarks:!t.showsMarks}).repaint(),t:()=>Se(r),"?":()=>s.toggleAttribute("hidden")},h=(d,w,S)=>I(d,w,()=>a[S](1));r.tabIndex=0,r.onkeydown=d=>{let w=d.key.toLowerCase();d.target.matches(w===" "?"button,select,summary":"select")||d.ctrlKey||d.metaKey||d.altKey||!Object.hasOwn(a,w)||(d.preventDefault(),a[w](d.shiftKey?10:1))};let p=h(T(E.follow),"Follow the fighting","f"),m=d=>{t.follow(d),p.ariaPressed=String(d)},f=[h("+","Zoom in","+"),h("\u2212","Zoom out","-")],v=h(T(E.fit),"Fit the board","0");x.draw&&t.element.append(c("div","zoom",...f,v,x.focus&&p)),t.element.append(s);let u=h("","Play"," "),g=c("span","clock"),b=[...new Set([...U,e.speed])].sort((d,w)=>d-w),y=c("select","button",...b.map(d=>new Option(`${d}\xD7`,`${d}`)));return y.ariaLabel="Speed",y.onchange=()=>e.setSpeed(Number(y.value)),e.on("moment state",()=>{let d=e.isPlaying?"Pause":"Play";(u.title!==d||!u.firstChild)&&(M(u,T(e.isPlaying?E.pause:E.play)),Object.assign(u,{title:d,ariaLabel:d})),y.value!==`${e.speed}`&&(y.value=`${e.speed}`),g.textContent=Me(e)}),c("div","controls",u,h(T(E.back),"Step back","arrowleft"),h(T(E.forward),"Step forward","arrowright"),h(T(E.event),"Next event","]"),y,g,h(T(E.theme),"Light or dark","t"),h("?","Keys and legend","?"))}function ke([r,e]){return c("div","",c("kbd","",r),e)}function Me({turn:r,last:e,outline:t}){let n=Math.floor(r*(t.settings?.step_ms??0)/1e3),s=`${Math.floor(n/60)}:${String(n%60).padStart(2,"0")}`;return[`${r} / ${e}`,t.settings?.step_ms&&s,t.isLive&&"live"].filter(Boolean).join(" \xB7 ")}function Se(r){let e=matchMedia("(prefers-color-scheme: dark)").matches?"dark":"light";r.dataset.theme=(r.dataset.theme??e)==="dark"?"light":"dark"}var N=10;function J(r,e,t){let n=c("canvas","canvas"),s=c("div","tabs"),i="",o=R(n,t,()=>{let{pen:a,width:h,height:p}=O(n),{first:m,last:f,turn:v}=r,u=k=>N+(k-m)/(f-m||1)*(h-2*N),g=Pe(e.series.get(i)??[],m,f,h),b=g.flatMap(([,k])=>k),[y,d]=[Math.min(0,...b),Math.max(1,...b)],w=k=>N+(d-k)/(d-y)*(p-2*N);a.fillStyle="#ffffff22";for(let k of[y,d])a.fillRect(0,w(k),h,1);for(let k of r.outline.seats.keys()){let Q=g.map(([K,ge])=>[u(K),w(ge[k])]);$(a,Q,C(k),1.5);let ee=Q.findLast(([K])=>K<=u(v));a.beginPath(),ee&&A(a,j(k),ee,3.5),a.fillStyle=C(k),a.fill()}a.fillStyle="#ffffff88",a.fillRect(u(v),0,1,p);let S=d.toLocaleString("en");B(a,S,[6+3.5*S.length,N],11,"#c5ccd6")}),l=a=>{i=a,n.ariaLabel=`A graph of each seat's ${a}`;for(let h of s.children)h.ariaPressed=String(h.textContent===a);o()};return e.addEventListener("change",()=>{let a=[...e.series.keys()];a.length>s.children.length&&(M(s,...a.map(h=>I(h,`Graph ${h}`,()=>l(h)))),l(i||a[0])),o()}),r.on("moment state",o),n.role="img",n.onpointerdown=n.onpointermove=({buttons:a,offsetX:h})=>{let p=(h-N)/(n.clientWidth-2*N);a&&r.seek(r.first+p*(r.last-r.first))},c("div","graph",s,c("div","plot",n))}function Pe(r,e,t,n){let s=[];for(let i=e,o=e;i<=t;i++)r[i]&&(i>=o||i===t)&&(s.push([i,r[i]]),o=i+(t-e)/n);return s}var _=class extends EventTarget{series=new Map;markers=[];done=0;constructor(e){super(),e.onFindings=t=>this.#e(t),e.call("survey")}eventBeside(e,t){let n={},s=this.markers.flatMap(({kind:i,turn:o})=>{let l=i!=="raze"&&o-n[i]<=12;return n[i]=o,l?[]:[o]});return t>0?s.find(i=>i>e):s.findLast(i=>i<e)}#e({samples:e,markers:t,done:n}){for(let{turn:s,measures:i}of e)for(let[o,l]of Object.entries(i)){let a=this.series.get(o)??[];a[s]=l,this.series.set(o,a)}this.markers.push(...t),this.done=n,this.dispatchEvent(new Event("change"))}};function q(r){let e=c("span","swatch",c("span",j(r)));return e.style.color=C(r),e}function Y(r,e,t){let n=c("div","seats");for(let[s,i]of e.entries()){let[o,l]=[c("span","result"),c("span","numbers")],a=c("span","name",i),h=t>0&&c("span","hint",`${s}`),p=c(t?"button":"div","seat",q(s),h,a,o,l);n.append(p),t&&(Object.assign(p,{type:"button",title:`See as seat ${s} did`}),p.onclick=()=>r.setSeat(r.seat===s?void 0:s),r.on("moment state",()=>{let{moment:m,outline:f}=r;if(!m)return;p.ariaPressed=String(r.seat===s);let v=Object.entries(x.measures?.(m.frame)??{}).slice(0,t);M(l,v.map(([d,w])=>`${d} ${w[s]}`).join(" \xB7 "));let{forfeit:u,forfeit_tick:g}=f.seats[s],b=u&&m.turn>=(g??0),y=m.turn===f.turns&&`rank ${f.ranks?.[s]}`;M(o,[b&&`forfeit: ${u}`,y].filter(Boolean).join(" \xB7 "))}))}return n}function he(r,e){let t=c("div","facts"),n=c("pre","view"),s=c("details","",c("summary","","The view that it was sent"),n),i=()=>M(n,s.open&&P(r.moment?.eye?.view));return s.ontoggle=i,r.on("moment",()=>{let o=r.moment,l=o.notes.map((m,f)=>{let v=se(m);return v&&c("div","note",q(f),c("span","",v))}),h=c("p","hint",r.seat===void 0?"Choose a seat to see what its bot saw, and what it did.":"It has had no view yet."),p=r.outline.settings?.turn_ms;M(t,...l,...o.eye?Te(o.turn,o.eye,e,p):[h]),s.hidden=!o.eye,i()}),c("div","inspector",t,s)}function Te(r,e,t,n){let{action:s,action_digest:i,time_us:o,strike:l,refused:a}=e.record,h=e.tick===r?"on tick":"was last asked on tick",p=Object.entries(a?.counts??{}).map(([f,v])=>`${v} ${f}`),m=a?.first.map(({reason:f,order:v})=>`${f} ${JSON.stringify(v)}`);return[c("div","heading",`${t[e.seat]} ${h} ${e.tick}`),F("Time",`${(o/1e3).toFixed(1)} ms of ${n}`),!!l&&c("div","warning",F("Strike",l)),F("Action",c("pre","action",i?P(s):"none")),m&&c("div","warning",F("Refused",p.join(", "))),m&&c("pre","refused",m.join(`
`))]}function F(r,e){return c("div","fact",c("span","hint",r),e)}var D=class extends EventTarget{constructor(t,n,s,i){super();this.source=t;this.outline=n;this.settings=s;this.life=i;this.speed=Number(s.speed)>0?Number(s.speed):1,this.seat=n.seats[s.seat??-1]&&Number(s.seat),this.seek(s.turn??this.first)}source;outline;settings;life;moment;progress=1;isPlaying=!1;speed;seat;turn=0;#e=!1;#t=!1;#n=0;get first(){return X(this.settings.from??0,0,this.last)}get last(){return X(this.settings.to??this.outline.lastTurn,0,this.outline.lastTurn)}on(t,n){for(let s of t.split(" "))this.addEventListener(s,n)}async seek(t){if(this.turn=X(t,this.first,this.last),this.#n++,this.#t=!0,this.#i("state"),!this.#e){for(this.#e=!0;this.#t;)this.#t=!1,this.#a(await this.#o(this.turn),1);this.#e=!1,this.isPlaying&&this.#l(this.#n)}}step(t){this.isPlaying=!1,this.seek(this.turn+t)}play(){this.isPlaying=!0,this.seek(this.turn>=this.last&&!this.#r?this.first:this.turn)}toggle(){this.isPlaying?this.step(0):this.play()}setSpeed(t){this.speed=t,this.#i("state")}setSeat(t){this.seat=this.outline.seats[t??-1]&&t,this.seek(this.turn)}grow(t){this.outline=t,this.#i("state")}get#r(){return this.outline.isLive&&this.turn!==this.settings.to}get#s(){return this.speed*this.settings.turnsPerSecond}async#l(t){let n=()=>t===this.#n&&!this.life.aborted,s=()=>{let o=Math.ceil(this.#s/25);return this.turn<this.last?this.#o(Math.min(this.turn+o,this.last)):this.settings.loops&&!this.#r?this.#o(this.first):void 0},i=performance.now();for(let o=s();n()&&(o||this.#r);){let l=await(o??de().then(()=>{}));if(!n())return;let a=l?l.turn-this.turn:0;if(this.turn+=a,o=s(),!l)continue;let h=Math.max(1,a)/this.#s*1e3;i=Math.max(i,performance.now()-h/2)+h;let p=a===1&&(l.eye?.tick??l.turn)===l.turn;this.#a(l,p?0:1);do{if(await de(),!n())return;p&&(this.progress=Math.max(0,Math.min(1,1-(i-performance.now())/h))),this.#i("tween")}while(performance.now()<i);o??=s()}n()&&this.step(0)}#o(t){return this.source.call("moment",t,this.seat)}#a(t,n){this.moment=t,this.progress=n,this.#i("moment")}#i(t){this.dispatchEvent(new Event(t))}};function X(r,e,t){return Math.max(e,Math.min(t,Math.round(Number(r))||0))}function de(){return new Promise(requestAnimationFrame)}var Z="",pe='(()=>{var k={turnsPerSecond:2};var o=class extends Error{};var f=typeof leitaiEngine>"u"?void 0:leitaiEngine.digest;function c(r,e){try{return JSON.parse(leitaiEngine.invoke(r,JSON.stringify(e)))}catch(n){let{payload:t,message:s}=n;throw new o(`The game cannot play this replay. ${t?.message??s}`)}}var m=40,I=100,B=12,h=class{constructor(e){this.replay=e}replay;#e=new Map;#t=new Map;#n;around(e){let n=[e,e-1,e-2,e-3].filter(i=>i>=0),t=n.findLast(i=>!this.#t.has(i));if(t!==void 0){let i=this.#t.has(t-1),a=Math.min(e+(i?B:0),this.replay.deltas.length);for(let[l,u]of this.range(t,a).entries())this.#t.set(t+l,u)}let s=n.map(i=>this.#t.get(i));for(let i of[...this.#t.keys()].slice(0,-I))this.#t.delete(i);return s}range(e,n){if(this.replay.decoded)return this.replay.decoded.frames.slice(e,n+1);for(let s=m;s<e&&this.#n;s+=m)this.#e.has(s)||this.#r(s,s);let t=[];for(;e+t.length<=n;)t.push(...this.#r(e+t.length,n));return t}state(e){let n={...this.#s(e,e),turn:e};return c("replay-decode",n).wave_state}#r(e,n){let t=c("replay-decode",{...this.#s(e,n),from:e,to:n});if(!t.frames?.length)throw new o(`The game gives no frame for turn ${e}.`);return t.checkpoint&&(this.#n=[t.to,t.checkpoint],t.to%m===0&&this.#e.set(t.to,t.checkpoint)),t.frames}#s(e,n){let t=e-e%m;for(;t>0&&!this.#e.has(t);)t-=m;let s=this.#e.get(t);this.#n&&t<this.#n[0]&&this.#n[0]<=e&&([t,s]=this.#n);let{deltas:i,ticks:a,private:l,...u}=this.replay;return{payload:{...u,deltas:i.slice(t,n)},checkpoint:s}}};var L="leitai-replay/1",v="This is not a Leitai replay. Open a file that `leitai play` wrote.",R="This replay is cut short or damaged. Fetch it again.";async function x(r){let e=await S(r);if(!String(e?.format).startsWith("leitai-replay/")||!e)throw new o(v);if(e.format!==L)throw new o("This replay needs a newer viewer.");if(f?e.engine_digest!==f:!e.decoded){let u=String(e.engine_digest).slice(0,19);throw new o(`This replay is of another game or version (engine ${u}\\u2026), which this viewer would draw wrongly. Open it with \\`leitai view\\`.`)}let{seats:n,deltas:t,ticks:s,map:i,turns:a=0}=e;if(!([n,t,s].every(Array.isArray)&&s.every(Array.isArray))||!i||!n.every(Boolean)||Math.min(t.length,s.length)<a)throw new o(R);return e}async function _(r){let e=await S(r),n=e?.map??e;if(!n?.players||!f)throw new o("This is not a board that can be drawn.");return{game:"",engine_digest:f,seed:0,map:n,...{seats:[],deltas:[],ticks:[],turns:0}}}function T(r,e){let{deltas:n=[],ticks:t=[],private:s=[],...i}=JSON.parse(e);r.deltas=r.deltas.concat(n),r.ticks=r.ticks.concat(t);for(let[a,{notes:l}]of s.entries())Object.assign(r.private?.[a]?.notes??{},l);Object.assign(r,i)}async function S(r){if(!(r instanceof Blob||r instanceof ArrayBuffer||ArrayBuffer.isView(r))&&typeof r!="string")return r;let n=new Blob([r]),t=await n.slice(0,200).text(),s=t.startsWith("");try{let i=new DecompressionStream("gzip");return await new Response(s?n.stream().pipeThrough(i):n).json()}catch{throw new o(s||t.includes("leitai-replay/")?R:v)}}var C=m/2,y=class{constructor(e,n,t){this.replay=e;this.frames=n;this.painter=t}replay;frames;painter;#e=0;#t=0;next(){let e=this.replay.deltas.length;if(this.#e<=e){let i=this.#e;return this.#e+=m,this.#r(i,this.frames.range(i,i),[])}if(this.#t>e)return;let n=this.#t,t=this.frames.range(n,Math.min(n+C-1,e));this.#t+=t.length;let s=t.flatMap((i,a)=>this.#n(i,n+a));return this.#r(n,t,s)}#n(e,n){let t=(this.painter.happenings?.(e)??[]).map(i=>({...i,turn:n})),s=this.replay.ticks[n-1]?.filter(i=>i?.strike).length;return s?[{kind:"strike",turn:n-1,weight:s},...t]:t}#r(e,n,t){return{samples:n.map((i,a)=>({turn:e+a,measures:this.painter.measures?.(i)??{}})),markers:t,done:this.#t/(this.replay.deltas.length+1)}}};var N=4,g=class{constructor(e,n){this.replay=e;this.frames=n}replay;frames;#e=Number.POSITIVE_INFINITY;#t="";of(e,n){if(this.replay.decoded)return this.replay.decoded.views[n][e];for((n<this.#e||n>this.#e+N)&&this.#n(n);this.#e<n;this.#e++){let s=this.replay.ticks[this.#e].flatMap((i,a)=>i?.action_digest?[{m:0,seat:a,action:i.action}]:[]);this.#t=c("step",{wave_state:this.#t,actions:s}).wave_state}let{views:t}=c("observe",{wave_state:this.#t});return t.find(s=>s.seat===e)?.view}#n(e){let n=e>0&&this.frames.state(e-1);if(n)[this.#e,this.#t]=[e-1,n];else if(e<this.#e){let{seed:t,map:s,max_turns:i,seat_options:a}=this.replay,l={seeds:[t],map:s,max_turns:i,seat_options:a};[this.#e,this.#t]=[0,c("worldgen",l).wave_state]}}};var p,d,M,b,P,A={async open(r,e){return p=await(e?_:x)(r),d=new h(p),M=new g(p,d),d.around(0),O()},extend(r){return T(p,r),O()},moment(r,e){let n=e===void 0?-1:j(e,r),t=e!==void 0&&p.ticks[n]?.[e],s=t?n:r,i=p.seats.map((l,u)=>t&&u!==e?void 0:p.private?.[u]?.notes?.[s]),a={turn:r,frame:d.around(r)[0],frames:d.around(s),notes:i};return t?{...a,eye:{seat:e,tick:n,view:M.of(e,n),record:t}}:a},survey(){b??=new y(p,d,k)}};function j(r,e){let n=Math.min(e,p.seats[r].forfeit_tick??e);return p.ticks.findLastIndex((t,s)=>s<=n&&t[r])}function O(){let{deltas:r,ticks:e,private:n,decoded:t,...s}=p;return{...s,lastTurn:r.length,isLive:p.reason===void 0}}function w(r){postMessage(r)}function E(r){return r instanceof o?r.message:`This replay cannot be shown (${r}).`}function F(r){clearTimeout(P),P=setTimeout(()=>{try{let e=b?.next();if(!e)return;w({findings:e}),F(0)}catch(e){b=void 0,w({problem:E(e)})}},r)}self.onmessage=async({data:{id:r,name:e,values:n}})=>{try{w({id:r,result:await Reflect.apply(A[e],A,n)})}catch(t){w({id:r,problem:E(t)})}F(10)};})();\n';var W=class{constructor(e,t){this.onProblem=t;let n=new Blob(["",pe],{type:"text/javascript"}),s=URL.createObjectURL(n);this.#e=new Worker(s),this.#e.onmessage=({data:i})=>{if(!e.aborted){if("problem"in i)return t(i.problem);if("findings"in i)return this.onFindings(i.findings);this.#t.get(i.id)?.(i.result),this.#t.delete(i.id)}},this.#e.onerror=()=>t("This browser, or this page, cannot run the game."),e.addEventListener("abort",()=>{this.close(),URL.revokeObjectURL(s)})}onProblem;onFindings=()=>{};#e;#t=new Map;#n=0;call(e,...t){return new Promise(n=>{this.#t.set(++this.#n,n);try{this.#e.postMessage({id:this.#n,name:e,values:t})}catch{this.onProblem("Give the viewer a replay as a value, as JSON text or as a Blob.")}})}close(){this.#e.terminate()}};var fe=`/* Every rule is under the root's class. A host page sets the --leitai- variables. */
.leitai-viewer {
  --lv-background: var(--leitai-background, light-dark(#fff, #1b2028));
  --lv-text: var(--leitai-text, light-dark(#1b2028, #e7ebf0));
  --lv-muted: var(--leitai-muted, light-dark(#59636f, #9ba6b4));
  --lv-border: var(--leitai-border, light-dark(#d5dae1, #363e4a));
  --lv-accent: var(--leitai-accent, light-dark(#0b62b0, #6cb8f0));
  --lv-board: #12161c;
  box-sizing: border-box;
  contain: inline-size;
  container-type: inline-size;
  width: 100%;
  height: 100%;
  overflow: auto;
  color-scheme: light dark;
  color: var(--lv-text);
  background: var(--lv-background);
  font: 14px / 1.4 var(--leitai-font, system-ui, sans-serif);
  font-variant-numeric: tabular-nums;
  text-align: start;
  outline: none;

  &[data-theme="light"] {
    color-scheme: light;
  }
  &[data-theme="dark"] {
    color-scheme: dark;
  }
  :where(div, span, p, pre, button, select, input, canvas, details, summary, kbd) {
    all: revert;
    box-sizing: border-box;
    min-width: 0;
  }
  :where([hidden]) {
    display: none;
  }
  :focus-visible {
    outline: 2px solid var(--lv-accent);
    outline-offset: -2px;
  }
  pre {
    margin: 0;
    font:
      12px / 1.4 ui-monospace,
      monospace;
    white-space: pre-wrap;
    word-break: break-all;
  }
  .lv-message {
    margin: 0;
    padding: 1.5em;
    overflow-wrap: anywhere;
  }

  .lv-main {
    display: flex;
    flex-direction: column;
    height: 100%;
  }
  .lv-stage > .lv-main {
    height: auto;
  }
  .lv-side {
    display: flex;
    flex-direction: column;
    gap: 12px;
    padding: 12px;
    border-top: 1px solid var(--lv-border);
  }
  @container (min-width: 720px) {
    .lv-stage {
      display: grid;
      grid-template: minmax(0, 1fr) / minmax(0, 1fr) 330px;
      height: 100%;
    }
    .lv-side {
      contain: size;
      overflow-y: auto;
      border-top: 0;
      border-left: 1px solid var(--lv-border);
    }
  }

  .lv-board {
    position: relative;
    flex: 1 1 auto;
    width: 100%;
    min-height: 0;
    max-height: 100vh;
    color: #e7ebf0;
    background: var(--lv-board);
  }
  & > .lv-board {
    height: 100%;
  }
  .lv-canvas,
  .lv-text {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
  }
  .lv-text {
    padding: 12px;
    overflow: auto;
  }
  .lv-tip,
  .lv-help {
    position: absolute;
    left: 8px;
    max-width: calc(100% - 56px);
    max-height: calc(100% - 16px);
    padding: 4px 8px;
    border-radius: 4px;
    background: #000c;
    font-size: 12px;
    white-space: pre-wrap;
  }
  .lv-tip {
    top: 8px;
    pointer-events: none;
    &:empty {
      display: none;
    }
  }
  .lv-help {
    bottom: 8px;
    overflow: auto;
  }
  kbd {
    display: inline-block;
    width: 6.5em;
    font: inherit;
    font-weight: 600;
  }
  .lv-zoom {
    position: absolute;
    top: 6px;
    right: 6px;
    display: grid;
    border-radius: 6px;
    background: #0008;
  }

  .lv-timeline {
    position: relative;
    flex: none;
    height: 30px;
    border-top: 1px solid #363e4a;
  }
  .lv-slider {
    position: absolute;
    inset: 0;
    width: 100%;
    height: 100%;
    margin: 0;
    appearance: none;
    background: none;
    cursor: pointer;
    &::-webkit-slider-thumb {
      width: 4px;
      height: 29px;
      appearance: none;
      background: #fff;
    }
    &::-moz-range-thumb {
      width: 4px;
      height: 29px;
      border: 0;
      border-radius: 0;
      background: #fff;
    }
  }
  .lv-controls {
    display: flex;
    align-items: center;
    padding: 4px;
  }
  .lv-clock {
    flex: 1;
    padding: 0 6px;
    color: var(--lv-muted);
    font-size: 13px;
    line-height: 1.1;
  }
  .lv-button,
  .lv-seat {
    border: 0;
    border-radius: 6px;
    color: inherit;
    background: none;
    font: inherit;
    &:is(button, select) {
      cursor: pointer;
    }
    &:is(button, select):hover {
      background: #8883;
    }
    &[aria-pressed="true"] {
      background: #8883;
      box-shadow: inset 0 0 0 1px var(--lv-accent);
    }
  }
  .lv-button {
    display: inline-grid;
    flex: none;
    place-items: center;
    min-width: 30px;
    height: 30px;
    padding: 0 6px;
  }
  option {
    color: var(--lv-text);
    background: var(--lv-background);
  }
  svg {
    width: 16px;
    height: 16px;
    fill: currentColor;
    fill-rule: evenodd;
  }

  .lv-seats {
    display: flex;
    flex-wrap: wrap;
  }
  .lv-seat {
    display: flex;
    align-items: center;
    gap: 0 6px;
    max-width: 100%;
    padding: 4px 6px;
    text-align: start;
  }
  .lv-name {
    max-width: 14em;
    overflow: hidden;
    font-weight: 600;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .lv-numbers,
  .lv-hint {
    margin: 0;
    color: var(--lv-muted);
    font-size: 12px;
  }
  .lv-result {
    color: var(--lv-accent);
    font-size: 12px;
  }
  .lv-side .lv-seat {
    flex-wrap: wrap;
    width: 100%;
    .lv-numbers {
      margin-left: auto;
    }
  }
  .lv-swatch {
    display: inline-grid;
    flex: none;
    place-items: center;
    width: 18px;
    height: 18px;
    border-radius: 4px;
    background: var(--lv-board);
    & > * {
      width: 10px;
      height: 10px;
      background: currentColor;
    }
  }
  .lv-circle {
    border-radius: 50%;
  }
  .lv-diamond {
    transform: rotate(45deg) scale(0.9);
  }
  .lv-triangle {
    clip-path: polygon(50% 0, 100% 100%, 0 100%);
  }

  .lv-graph {
    display: flex;
    flex: none;
    flex-direction: column;
    gap: 4px;
  }
  .lv-main > .lv-graph {
    flex: 1;
  }
  .lv-plot {
    position: relative;
    flex: 1 0 110px;
    overflow: hidden;
    border-radius: 6px;
    cursor: pointer;
  }
  .lv-tabs {
    font-size: 12px;
  }
  .lv-inspector,
  .lv-facts {
    display: grid;
    gap: 6px;
  }
  .lv-heading {
    font-weight: 600;
    overflow-wrap: anywhere;
  }
  .lv-fact,
  .lv-note {
    display: flex;
    gap: 8px;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  .lv-fact > .lv-hint {
    flex: 0 0 4.2em;
    line-height: 1.6;
  }
  .lv-warning {
    color: light-dark(#b3360b, #ff9b7d);
  }
  summary {
    cursor: pointer;
  }
}
`;function V(r,e,t,n){if(!r?.append)throw new TypeError("Give the viewer an element to go into.");let s=new AbortController,i=c("style","",fe),o=c("div","",i,c("p","message","Loading\u2026"));o.className="leitai-viewer",o.dataset.tier=t.kind,(t.theme==="light"||t.theme==="dark")&&(o.dataset.theme=t.theme),r.append(o);let l=m=>{s.abort(),M(o,i,Object.assign(c("p","message",m),{role:"alert"})),o.dataset.tier="message"},a=new W(s.signal,l),h=a.call("open",e,t.kind==="map").then(m=>{let f=t.kind==="thumb",v=t.turn??(f?m.lastTurn:void 0),u={loops:t.kind==="tile",turnsPerSecond:x.turnsPerSecond??10},g=new D(a,m,{...t,turn:v,...u},s.signal);return M(o,i,...n({root:o,source:a,playback:g,life:s.signal})),g.on("moment",()=>{let{turn:b,frame:y}=g.moment??{};o.dataset.turn===`${b}`||b===void 0||(o.dataset.turn=`${b}`,t.onTurn?.(b,y))}),f||t.kind==="map"?g.on("moment",()=>a.close()):(t.autoplay??u.loops)&&g.play(),g});h.catch(m=>l(`This replay cannot be shown (${m}).`));let p=m=>{h.then(m,()=>{})};return{ready:new Promise(m=>{p(f=>f.on("moment",()=>m(!0))),s.signal.addEventListener("abort",()=>m(!1)),s.signal.aborted&&m(!1)}),seek:m=>p(f=>f.seek(m)),play:()=>p(m=>m.play()),pause:()=>p(m=>m.step(0)),extend:m=>p(async f=>f.grow(await a.call("extend",m))),destroy(){s.abort(),o.remove()}}}var Ee=4;function Rt(r,e,t={}){let n=t.tier??"stage";return V(r,e,{...t,kind:n},({root:s,source:i,playback:o,life:l})=>{let a=new H(o,l),h=ue(o,t),p=b=>t.labels!==!1&&Y(o,h,b);if(n==="thumb")return[a.element];if(n==="tile")return[c("div","main",a.element,p(0))];let m=new _(i);a.listen(()=>s.matches(":focus-within"));let f=[ce(o,m,l),me(s,o,a,m)];if(n==="player")return[c("div","main",a.element,...f,p(1))];let v=x.measures&&J(o,m,l),u=[Le(o),p(Ee),v,he(o,h)],g=c("div","main",a.element,...f);return[c("div","stage",g,c("div","side",...u))]})}function $t(r,e,t={}){return V(r,e,{...t,kind:"graph"},({source:n,playback:s,life:i})=>{let o=t.labels!==!1&&Y(s,ue(s,t),0);return[c("div","main",J(s,new _(n),i),o)]})}function Ht(r,e,t={}){return V(r,e,{...t,kind:"map"},({playback:n,life:s})=>[new H(n,s).element])}function _t(r,e,t){if(!t?.map)throw new TypeError("drawFrame needs { map }: the replay's board.");let{pen:n,width:s,height:i}=O(r);if(!x.draw){Object.assign(n,{fillStyle:"#fff",font:"12px monospace"});for(let[l,a]of P(e).split(`
`).entries())n.fillText(a,8,16*l+16)}let o=new z(x.size?.(t.map)??[1,1]);n.save(),o.aim(n,[s,i]),x.draw?.(n,{board:t.map,frame:e,earlier:[],progress:1,scale:o.scale}),n.restore()}function ue({outline:r},{labels:e}){return r.seats.map(({name:t},n)=>{let s=Array.isArray(e)?e[n]:void 0;return String(s??(e!==!1&&t?t:`seat ${n}`))})}function Le(r){let e=c("div","heading");return r.on("moment state",()=>{let{game:t,map:n,reason:s,turns:i}=r.outline,o=r.moment?.turn===i&&`: ${String(s).replaceAll("_"," ")}`;M(e,`${t} on ${n.id}`,o)}),e}export{Z as _engineScript,_t as drawFrame,Rt as mount,$t as mountGraph,Ht as mountMap};
